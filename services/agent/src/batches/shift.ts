import { setTimeout as sleep } from 'node:timers/promises';
import { isBatchAtRest, type StoredBatch } from '@watch-and-learn/contracts';
import type { BatchChange, BatchRecords } from './batch-records.ts';

const momentMilliseconds = 1000;

export interface ShiftSignals {
  /** The replica is to stop: no new row is taken. */
  draining: AbortSignal;
  /** It must let go at once. */
  leaving: AbortSignal;
}

/** One replica's hold on a batch. It ends when another replica raises the epoch. */
export class Shift {
  readonly batchId: string;
  readonly draining: AbortSignal;
  readonly leaving: AbortSignal;
  readonly #records: BatchRecords;
  readonly #epoch: number;
  readonly #ending = new AbortController();

  private constructor(records: BatchRecords, { id, epoch }: StoredBatch, { draining, leaving }: ShiftSignals) {
    this.batchId = id;
    this.draining = draining;
    this.leaving = AbortSignal.any([leaving, this.#ending.signal]);
    this.#records = records;
    this.#epoch = epoch;
  }

  static async begin(records: BatchRecords, id: string, signals: ShiftSignals): Promise<Shift | undefined> {
    const batch = await records.update(id, (current) =>
      isBatchAtRest(current) || current.locked ? undefined : { epoch: current.epoch + 1 },
    );
    return batch && new Shift(records, batch, signals);
  }

  /** Throws once the shift has ended. */
  async batch(): Promise<StoredBatch> {
    const batch = await this.#records.get(this.batchId);
    if (batch?.epoch !== this.#epoch) this.end();
    this.leaving.throwIfAborted();
    return batch as StoredBatch;
  }

  update(change: BatchChange): Promise<StoredBatch | undefined> {
    return this.#records.update(this.batchId, (batch) => (batch.epoch === this.#epoch ? change(batch) : undefined));
  }

  /** Says why it cannot get on, or no longer does. */
  async say(message: string | undefined): Promise<void> {
    await this.update((batch) => (batch.message === message ? undefined : { message }));
  }

  /** For waits in which a Stop, a drain or a time limit must be noticed. */
  moment(): AbortSignal {
    return AbortSignal.any([this.leaving, AbortSignal.timeout(momentMilliseconds)]);
  }

  async pause(): Promise<void> {
    await sleep(momentMilliseconds, undefined, { signal: this.leaving }).catch(() => undefined);
  }

  end(): void {
    this.#ending.abort();
  }
}
