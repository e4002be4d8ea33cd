import {
  type BatchFileQuery,
  type BatchQuery,
  type CreateBatchRequest,
  isBatchAtRest,
  type List,
  ProblemError,
  type ResumeBatchRequest,
  type RetryRowsRequest,
  type Routine,
  type RowQuery,
  type StoredBatch,
  type StoredBatchRow,
  type StoredRun,
  type User,
} from '@watch-and-learn/contracts';
import { v7 as uuid } from 'uuid';
import type { Services } from '../api/services.ts';
import { eraseBatch } from '../retention/erase.ts';
import type { BatchChange, BatchRecords } from './batch-records.ts';
import type { Drivers } from './drivers.ts';
import type { Intake, Origin } from './intake.ts';
import { withProgress } from './progress.ts';
import { requireFit, shownRoutine } from './routine-versions.ts';
import type { RowRecords } from './row-records.ts';
import { boundOfRetry, reopened, stopped } from './transitions.ts';

/** A batch that is still being stored after this was cut off by a crash, and nobody was told of it. */
const fillingMilliseconds = 30 * 60_000;

export interface BatchesParts extends Pick<Services, 'store' | 'library' | 'sessionRecords'> {
  records: BatchRecords;
  rows: RowRecords;
  intake: Intake;
  drivers: Drivers;
}

/** What people ask of batches. */
export class Batches {
  readonly #parts: BatchesParts;

  constructor(parts: BatchesParts) {
    this.#parts = parts;
  }

  get isBusy(): boolean {
    return this.#parts.drivers.isBusy;
  }

  async create(user: User, routine: Routine, request: CreateBatchRequest, origin: Origin = {}): Promise<StoredBatch> {
    return this.#setOff(await this.#parts.intake.fromRequest(user, routine, request, origin));
  }

  async createFromFile(user: User, routine: Routine, bytes: Buffer, query: BatchFileQuery): Promise<StoredBatch> {
    return this.#setOff(await this.#parts.intake.fromFile(user, routine, bytes, query));
  }

  async owned(ownerId: string, id: string): Promise<StoredBatch> {
    return this.#shown(await this.#parts.records.owned(ownerId, id));
  }

  async whenAtRest(ownerId: string, id: string, signal: AbortSignal): Promise<StoredBatch> {
    return this.#shown(await this.#parts.records.whenAtRest(ownerId, id, signal));
  }

  async list(ownerId: string, query: BatchQuery): Promise<List<StoredBatch>> {
    const { items, next } = await this.#parts.records.list(ownerId, query);
    return { items: await Promise.all(items.map((batch) => this.#shown(batch))), next };
  }

  rows({ id }: StoredBatch): AsyncIterable<StoredBatchRow> {
    return this.#parts.rows.all(id);
  }

  pageOfRows({ id }: StoredBatch, query: RowQuery): Promise<List<StoredBatchRow>> {
    return this.#parts.rows.page(id, query);
  }

  async stop({ id }: StoredBatch): Promise<void> {
    await this.#parts.records.update(id, stopped);
  }

  async resume(batch: StoredBatch, { browsers }: ResumeBatchRequest): Promise<void> {
    const { records, rows } = this.#parts;
    const isGoing = batch.status === 'running' || batch.status === 'queued';
    if (isGoing) return void (await records.update(batch.id, () => (browsers ? { browsers } : undefined)));
    if (batch.finishedAt && (await rows.queued(batch.id, 1)).length === 0) {
      throw new ProblemError('nothing_to_run', 'This batch has no rows left. Retry runs the failed ones again.');
    }
    const routine = await this.#latestRoutine(batch);
    await this.#reopen(batch, (current) => ({ routine, browsers: browsers ?? current.browsers }));
  }

  /** Returns how many rows will run again. */
  async retry(batch: StoredBatch, request: RetryRowsRequest): Promise<number> {
    const { rows } = this.#parts;
    const routine = await this.#latestRoutine(batch);
    if (batch.source && batch.status === 'failed') {
      await this.#reopen(batch, ({ status }) => (status === 'failed' ? { routine, sourceRunId: uuid() } : undefined));
      return 0;
    }
    const chosen = request.rows
      ? await this.#namedRows(batch, request.rows)
      : await Array.fromAsync(rows.all(batch.id, 'failed'));
    const last = chosen.at(-1)?.number;
    if (last === undefined) {
      const advice =
        batch.counts.unknown > 0
          ? ' An unknown row may have taken effect: check the site, then retry it by its number.'
          : '';
      throw new ProblemError('nothing_to_run', `There is no failed row to retry.${advice}`);
    }
    // First, so that none of them runs with the version that it failed with.
    await this.#parts.records.update(batch.id, () => ({ routine }));
    await rows.requeue(chosen);
    const counts = await rows.count(batch);
    await this.#reopen(batch, (current) => ({ counts, bound: boundOfRetry(current, last) }));
    return chosen.length;
  }

  async erase({ id }: StoredBatch): Promise<void> {
    const { records, store } = this.#parts;
    if (!(await records.update(id, (batch) => (isBatchAtRest(batch) ? { locked: 'erasing' } : undefined)))) {
      throw new ProblemError('batch_under_way', 'This batch is under way. Stop it first.');
    }
    await eraseBatch(store, id);
  }

  /** A claimed row with no run counts as never begun, so its run must stay until the row has been settled. */
  async requireSettled({ id, batchId }: StoredRun): Promise<void> {
    const { records, rows } = this.#parts;
    const batch = batchId && (await records.get(batchId));
    if (!batch) return;
    const isNeeded = batch.source
      ? batch.sourceRunId === id && !batch.finishedAt
      : (await rows.underWay(batch.id)).some(({ runId }) => runId === id);
    if (isNeeded) throw new ProblemError('batch_under_way', 'Its batch has yet to take in what came of this run.');
  }

  /** Picks up batches that no replica drives. */
  async reconcile(): Promise<void> {
    const { records, drivers, store } = this.#parts;
    for (const { id, locked, createdAt } of await records.active()) {
      if (!locked) drivers.takeUp(id);
      else if (Date.now() - Date.parse(createdAt) > fillingMilliseconds) await eraseBatch(store, id);
    }
  }

  drain(seconds: number, hurry: AbortSignal): Promise<void> {
    return this.#parts.drivers.drain(seconds, hurry);
  }

  #setOff(batch: StoredBatch): StoredBatch {
    this.#parts.drivers.takeUp(batch.id);
    return batch;
  }

  async #shown(batch: StoredBatch): Promise<StoredBatch> {
    const { rows, sessionRecords } = this.#parts;
    if (isBatchAtRest(batch)) return batch;
    return withProgress(batch, ...(await Promise.all([rows.underWay(batch.id), sessionRecords.liveIn(batch.id)])));
  }

  async #latestRoutine(batch: StoredBatch): Promise<StoredBatch['routine']> {
    const routine = await this.#parts.library.get(batch.ownerId, batch.routineId);
    if (!routine) throw new ProblemError('nothing_to_run', "This batch's routine was deleted, or is no longer shared.");
    if (!batch.source) requireFit(routine, batch);
    return shownRoutine(routine);
  }

  async #namedRows(batch: StoredBatch, numbers: number[]): Promise<StoredBatchRow[]> {
    const distinct = [...new Set(numbers)].toSorted((one, other) => one - other);
    const found = await this.#parts.rows.numbered(batch.id, distinct);
    return found.map((row, index) => {
      if (row?.status === 'failed' || row?.status === 'unknown') return row;
      const fault = row
        ? `Row ${row.number} is ${row.status}, and only a failed or unknown row can be retried`
        : `There is no row ${distinct[index]}`;
      throw new ProblemError('invalid_request', `rows: ${fault}.`);
    });
  }

  async #reopen({ id }: StoredBatch, change: BatchChange): Promise<void> {
    const { records, drivers } = this.#parts;
    await records.update(id, (batch) => {
      const fields = batch.locked ? undefined : change(batch);
      return fields && { ...reopened(batch), ...fields };
    });
    drivers.takeUp(id);
  }
}
