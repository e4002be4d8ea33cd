import { randomBytes } from 'node:crypto';
import { fenceMessage } from './rfb-messages.ts';

/**
 * Puts messages of our own among the VNC server's. Finding where one of those ends would take decoding the screen, so
 * the server is asked to echo a fence, which comes between two messages, and ours takes the echo's place.
 */
export class Interjections {
  readonly #waiting: { echo: Buffer; message: Buffer }[] = [];
  /** May be the beginning of an echo. */
  #heldBack: Buffer = Buffer.alloc(0);

  /** Gives what to send to the server. */
  add(message: Buffer): Buffer {
    const mark = randomBytes(16);
    this.#waiting.push({ echo: fenceMessage(mark, false), message });
    return fenceMessage(mark, true);
  }

  /** Gives what to send to the client in place of the server's next bytes. */
  pass(bytes: Buffer): Buffer {
    if (this.#waiting.length === 0) return bytes;
    const passed: Buffer[] = [];
    let rest = Buffer.concat([this.#heldBack, bytes]);
    for (let next = this.#waiting[0]; next && rest.includes(next.echo); next = this.#waiting[0]) {
      const at = rest.indexOf(next.echo);
      passed.push(rest.subarray(0, at), next.message);
      rest = rest.subarray(at + next.echo.length);
      this.#waiting.shift();
    }
    const sure = Math.max(0, rest.length - (this.#waiting[0]?.echo.length ?? 0));
    this.#heldBack = rest.subarray(sure);
    return Buffer.concat([...passed, rest.subarray(0, sure)]);
  }
}
