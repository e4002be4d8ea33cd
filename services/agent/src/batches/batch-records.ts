import { type BatchQuery, isBatchAtRest, type List, ProblemError, type StoredBatch } from '@watch-and-learn/contracts';
import type { Bus } from '../bus/bus.ts';
import { readUntil } from '../bus/read-until.ts';
import { topics } from '../bus/topics.ts';
import { listOwned } from '../store/paging.ts';
import type { Collection } from '../store/store.ts';
import { markBatch } from '../webhooks/news.ts';

export type BatchChange = (batch: StoredBatch) => Partial<StoredBatch> | undefined;
export type OnBatchChange = (before: StoredBatch, after: StoredBatch) => void;

const activeStatuses = ['queued', 'running', 'stopping'];

/** Reads and writes stored batches. */
export class BatchRecords {
  readonly #batches: Collection<StoredBatch>;
  readonly #bus: Bus;
  readonly #onChange: OnBatchChange;

  constructor(batches: Collection<StoredBatch>, bus: Bus, onChange: OnBatchChange) {
    this.#batches = batches;
    this.#bus = bus;
    this.#onChange = onChange;
  }

  insert(batch: StoredBatch): Promise<boolean> {
    return this.#batches.insert(batch);
  }

  get(id: string): Promise<StoredBatch | undefined> {
    return this.#batches.get(id);
  }

  async owned(ownerId: string, id: string): Promise<StoredBatch> {
    const batch = await this.get(id);
    if (batch?.ownerId !== ownerId) throw new ProblemError('not_found', `There is no batch ${id}.`);
    return batch;
  }

  list(ownerId: string, query: BatchQuery): Promise<List<StoredBatch>> {
    return listOwned(this.#batches, ownerId, query, { routineId: query.routineId });
  }

  active(): Promise<StoredBatch[]> {
    return this.#batches.find({ where: { status: activeStatuses } });
  }

  countActive(): Promise<number> {
    return this.#batches.count({ status: activeStatuses });
  }

  whenAtRest(ownerId: string, id: string, signal: AbortSignal): Promise<StoredBatch> {
    return readUntil(this.#bus, topics.batch(id), () => this.owned(ownerId, id), isBatchAtRest, signal);
  }

  /** Returns nothing if `change` declines. */
  async update(id: string, change: BatchChange): Promise<StoredBatch | undefined> {
    let before: StoredBatch | undefined;
    const batch = await this.#batches.update(id, (current) => {
      before = current;
      const fields = change(current);
      return fields && markBatch(current, { ...current, ...fields });
    });
    if (!batch || !before) return undefined;
    this.#onChange(before, batch);
    if (batch.status !== before.status) this.#bus.notify(topics.batch(id));
    return batch;
  }
}
