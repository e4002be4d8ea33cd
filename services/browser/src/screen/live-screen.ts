import { EventEmitter } from 'node:events';
import type { Frame, Screen } from '../parts.ts';
import { FrameRing } from './frame-ring.ts';
import type { Framebuffer } from './framebuffer.ts';

export const bufferMilliseconds = 10_000;
const bufferBytes = 24 * 1024 * 1024;
/** The least time between frames. */
const pace = { attended: 50, unattended: 300 };

type Source = Pick<Framebuffer, 'events' | 'hasChanged' | 'sync' | 'picture'>;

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

  /** Resolves once the newest frame shows all that has been drawn. */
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

  #capture(): Promise<unknown> {
    return (this.#captured = this.#captured
      .then(() => this.#keepFrame())
      .catch((cause: Error) => this.events.emit('failed', cause)));
  }

  async #keepFrame(): Promise<void> {
    if (!this.#framebuffer.hasChanged) return;
    this.#lastBeganAt = performance.now();
    const frame = { capturedAt: Date.now(), jpeg: await this.#framebuffer.picture() };
    if (this.latest?.jpeg.equals(frame.jpeg)) return;
    this.#ring.add(frame);
    this.events.emit('frame', frame);
  }
}
