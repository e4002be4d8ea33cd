import { EventEmitter, once } from 'node:events';
import type { Frame, Screen } from '../parts.ts';
import { within } from '../waiting.ts';
import { FrameRing } from './frame-ring.ts';
import type { Framebuffer } from './framebuffer.ts';

export const bufferMilliseconds = 10_000;
const bufferBytes = 24 * 1024 * 1024;
/** The least time between frames. */
const pace = { attended: 50, unattended: 300 };
/** How long the VNC server may take to report a change that has already happened. */
const reportMilliseconds = 60;

/** Encodes the screen when it changes: promptly while someone attends to it, else only often enough for the ring. */
export class LiveScreen implements Screen {
  readonly events = new EventEmitter<{ frame: [frame: Frame]; attended: [] }>().setMaxListeners(0);
  readonly #ring = new FrameRing({ milliseconds: bufferMilliseconds, bytes: bufferBytes });
  readonly #framebuffer: Framebuffer;
  #attending = 0;
  #resting = false;
  #encoding: Promise<unknown> = Promise.resolve();

  constructor(framebuffer: Framebuffer) {
    this.#framebuffer = framebuffer;
  }

  get latest(): Frame | undefined {
    return this.#ring.latest;
  }

  /** Ends only by failing. */
  async capture(): Promise<never> {
    for (;;) {
      await this.#framebuffer.nextChange();
      const capturedAt = Date.now();
      await (this.#encoding = this.#keepFrame(capturedAt));
      this.#resting = true;
      await this.#rest(capturedAt);
      this.#resting = false;
    }
  }

  async frameAt(time: number): Promise<Frame | undefined> {
    const now = Date.now();
    await this.#encoding;
    return this.#ring.at(time, now);
  }

  /** Keeps the quick pace until the returned function is called. */
  attend(): () => void {
    this.#attending++;
    this.events.emit('attended');
    return () => this.#attending--;
  }

  /** Brings the newest frame up to date, if a change may be waiting for its turn. */
  async catchUp(): Promise<void> {
    await this.#encoding;
    if (!this.#resting) return;
    const release = this.attend();
    await within(reportMilliseconds, once(this.events, 'frame', { signal: AbortSignal.timeout(reportMilliseconds) }));
    await this.#encoding;
    release();
  }

  async #keepFrame(capturedAt: number): Promise<void> {
    const frame = { jpeg: await this.#framebuffer.encode(), capturedAt };
    if (this.latest?.jpeg.equals(frame.jpeg)) return;
    this.#ring.add(frame);
    this.events.emit('frame', frame);
  }

  /** Newly paid attention cuts the rest short. */
  async #rest(since: number): Promise<void> {
    const left = since + (this.#attending > 0 ? pace.attended : pace.unattended) - Date.now();
    if (left <= 0) return;
    await once(this.events, 'attended', { signal: AbortSignal.timeout(Math.min(left, pace.unattended)) }).catch(
      () => undefined,
    );
  }
}
