import { setTimeout as sleep } from 'node:timers/promises';
import { isBatchAtRest } from '@watch-and-learn/contracts';
import type { Background } from '../background.ts';
import type { Bus } from '../bus/bus.ts';
import { withLease } from '../bus/lease.ts';
import { drive, type DriverParts } from './driver.ts';

/** The batches that this replica drives. */
export class Drivers {
  readonly #parts: DriverParts;
  readonly #bus: Bus;
  readonly #background: Background;
  readonly #draining = new AbortController();
  readonly #pending = new Set<Promise<void>>();

  constructor(parts: DriverParts, bus: Bus, background: Background) {
    this.#parts = parts;
    this.#bus = bus;
    this.#background = background;
  }

  get isBusy(): boolean {
    return this.#pending.size > 0;
  }

  /** Does nothing if a replica has it already. */
  takeUp(id: string): void {
    if (this.#draining.signal.aborted) return;
    const pending = this.#driveUntilAtRest(id).finally(() => this.#pending.delete(pending));
    this.#pending.add(pending);
    this.#background.run('carry out a batch', () => pending);
  }

  /** Takes no new row, and waits for those under way. */
  async drain(seconds: number, hurry: AbortSignal): Promise<void> {
    this.#draining.abort();
    const timeUp = sleep(seconds * 1000, undefined, { signal: hurry, ref: false }).catch(() => undefined);
    await Promise.race([Promise.allSettled(this.#pending), timeUp]);
  }

  async #driveUntilAtRest(id: string): Promise<void> {
    const [draining, { stopping }] = [this.#draining.signal, this.#background];
    const work = (lost: AbortSignal): Promise<void> =>
      drive(this.#parts, id, { draining, leaving: AbortSignal.any([lost, stopping]) });
    // A Resume that came while the lease was still held found it taken, so look again after letting go.
    while ((await withLease(this.#bus, `batch:${id}`, work)) && !draining.aborted && !stopping.aborted) {
      const batch = await this.#parts.records.get(id);
      if (!batch || batch.locked || isBatchAtRest(batch)) return;
    }
  }
}
