import type { Frame } from '../parts.ts';

/** The frames that were on screen in the last `milliseconds`. Past `bytes` it keeps fewer, over the same time. */
export class FrameRing {
  readonly #frames: Frame[] = [];
  readonly #limits: { milliseconds: number; bytes: number };

  constructor(limits: { milliseconds: number; bytes: number }) {
    this.#limits = limits;
  }

  get latest(): Frame | undefined {
    return this.#frames.at(-1);
  }

  get bytes(): number {
    return this.#frames.reduce((sum, frame) => sum + frame.jpeg.length, 0);
  }

  add(frame: Frame): void {
    const frames = this.#frames;
    frames.push(frame);
    // A frame is on screen until the next one comes, however old it is itself.
    while (frames[1] && frames[1].capturedAt <= frame.capturedAt - this.#limits.milliseconds) frames.shift();
    while (frames.length > 2 && this.bytes > this.#limits.bytes) frames.splice(this.#leastMissed(), 1);
  }

  at(time: number, now: number): Frame | undefined {
    if (now - time > this.#limits.milliseconds) return undefined;
    return this.#frames.findLast((frame) => frame.capturedAt <= time);
  }

  /** The frame whose neighbours are closest together. */
  #leastMissed(): number {
    const gaps = this.#frames.slice(2).map((next, index) => next.capturedAt - this.#frames[index]!.capturedAt);
    return gaps.indexOf(Math.min(...gaps)) + 1;
  }
}
