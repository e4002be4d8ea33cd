import { EventEmitter } from 'node:events';
import type { Frame, Screen } from '../parts.ts';
import { FrameRing } from './frame-ring.ts';
import type { Framebuffer } from './framebuffer.ts';

export const bufferMilliseconds = 10_000;
const bufferBytes = 24 * 1024 * 1024;
/** The least time between frames. */
const pace = { attended: 50, unattended: 300 };

type Source = Pick<Framebuffer, 'events' | 'hasChanged' | 'sync' | 'read' | 'encode'>;

/** Encodes the screen when it changes: promptly while someone attends to it, else only often enough for the ring. */
export class LiveScreen implements Screen {
  readonly events = new EventEmitter<{ frame: [frame: Frame]; failed: [cause: Error] }>().setMaxListeners(0);
  readonly #ring = new FrameRing({ milliseconds: bufferMilliseconds, bytes: bufferBytes });
  readonly #framebuffer: Source;
  #attending = 0;
  #lastBeganAt = -Infinity;
  #next: NodeJS.Timeout | undefined;
  #captured: Promise<unknown> = Promise.resolve();

  constructor(framebuffer: Source) {
    this.#framebuffer = framebuffer;
    framebuffer.events.on('changed', () => this.#captureWhenDue());
    this.#captureWhenDue();
  }

  get latest(): Frame | undefined {
    return this.#ring.latest;
  }

  async frameAt(time: number): Promise<Frame | undefined> {
    const now = Date.now();
    await this.#captured;
    return this.#ring.at(time, now);
  }

  /** Keeps the quick pace until the returned function is called. */
  attend(): () => void {
    this.#attending++;
    this.#captureWhenDue();
    return () => this.#attending--;
  }

  /** Resolves once all that has been drawn is in a frame. `frameAt` waits for it to be encoded. */
  async catchUp(): Promise<void> {
    await this.#framebuffer.sync();
    await this.#capture();
  }

  #captureWhenDue(): void {
    clearTimeout(this.#next);
    if (!this.#framebuffer.hasChanged) return;
    const left = this.#lastBeganAt + (this.#attending > 0 ? pace.attended : pace.unattended) - performance.now();
    if (left > 0) this.#next = setTimeout(() => void this.#capture(), left);
    else void this.#capture();
  }

  /** Resolves once the pixels have been read, so that an action need not wait for their encoding. */
  #capture(): Promise<unknown> {
    const read = this.#captured.then(() => this.#readIfChanged());
    this.#captured = read
      .then((capturedAt) => (capturedAt === undefined ? undefined : this.#keepFrame(capturedAt)))
      .catch((cause: Error) => this.events.emit('failed', cause));
    return read.catch(() => undefined);
  }

  async #readIfChanged(): Promise<number | undefined> {
    // To find nothing changed is as good as a frame.
    this.#lastBeganAt = performance.now();
    if (!this.#framebuffer.hasChanged) return undefined;
    const capturedAt = Date.now();
    await this.#framebuffer.read();
    return capturedAt;
  }

  async #keepFrame(capturedAt: number): Promise<void> {
    const frame = { capturedAt, jpeg: await this.#framebuffer.encode() };
    if (this.latest?.jpeg.equals(frame.jpeg)) return;
    this.#ring.add(frame);
    this.events.emit('frame', frame);
  }
}
