import { EventEmitter } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import type { ConnectOverCDPTransport } from 'playwright-core';

/** What a tab's crash is called here. */
export const crashEvent = 'Inspector.tabCrashed';

export interface DialogAnswer {
  result: boolean;
  userInput: string;
}

/** Chromium's `--remote-debugging-pipe`: JSON messages, each ended by a zero byte. */
export class DevToolsPipe implements ConnectOverCDPTransport {
  /** Playwright says that a dialog closed but not how. This does, just before. */
  readonly events = new EventEmitter<{ dialogAnswered: [answer: DialogAnswer] }>();
  onmessage?: (message: object) => void;
  onclose?: () => void;
  readonly #input: Writable;

  constructor(input: Writable, output: Readable) {
    this.#input = input;
    let unfinished = '';
    output.setEncoding('utf8').on('data', (text: string) => {
      const messages = text.split('\0');
      messages[0] = unfinished + messages[0];
      unfinished = messages.pop()!;
      // A task each: Playwright expects a reply's promise to settle before the next message.
      for (const message of messages) setImmediate(() => this.#receive(message));
    });
    output.on('close', () => this.onclose?.());
    for (const pipe of [input, output]) pipe.on('error', () => output.destroy());
  }

  send(message: object): void {
    this.#input.write(`${JSON.stringify(message)}\0`);
  }

  close(): void {
    this.#input.end();
  }

  #receive(json: string): void {
    const message = JSON.parse(json) as { method?: string; params?: object; sessionId?: string };
    // Playwright gives a crashed tab up for good, though Chromium can load another page in it.
    if (message.method === 'Inspector.targetCrashed') message.method = crashEvent;
    // Playwright keeps a session's id to itself, and the side channel needs it to answer on that session.
    if (message.method === 'Runtime.bindingCalled')
      message.params = { ...message.params, sessionId: message.sessionId };
    if (message.method === 'Page.javascriptDialogClosed') {
      this.events.emit('dialogAnswered', message.params as DialogAnswer);
    }
    this.onmessage?.(message);
  }
}
