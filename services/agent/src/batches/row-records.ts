import type { List, RowQuery, RowStatus, StoredBatch, StoredBatchRow } from '@watch-and-learn/contracts';
import { v7 as uuid } from 'uuid';
import { inTurns } from '../in-turns.ts';
import type { Collection } from '../store/store.ts';
import { allQueued, mayTake } from './transitions.ts';

const rowsPerCall = 500;
/** MongoDB journals writes that arrive together in one go. */
const callsAtOnce = 50;

export type ClaimedRow = StoredBatchRow & { runId: string; sessionKey: string };

export function rowId(batchId: string, number: number): string {
  return `${batchId}.${String(number).padStart(8, '0')}`;
}

function isUnderWay({ status }: Pick<StoredBatchRow, 'status'>): boolean {
  return status === 'running' || status === 'waiting';
}

function inGroupsOf<Item>(size: number, items: Item[]): AsyncIterable<Item[]> {
  const count = Math.ceil(items.length / size);
  return inTurns(Array.from({ length: count }, (_, index) => items.slice(index * size, (index + 1) * size)));
}

async function mapInGroups<Item, Result>(items: Item[], call: (item: Item) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  for await (const group of inGroupsOf(callsAtOnce, items)) results.push(...(await Promise.all(group.map(call))));
  return results;
}

export const queuedAgain: Partial<StoredBatchRow> = {
  status: 'queued',
  outputs: {},
  error: undefined,
  waitingFor: undefined,
  startedAt: undefined,
  finishedAt: undefined,
};

/** Batches' rows. Each change of a row says which state it expects, which is what makes a row run at most once. */
export class RowRecords {
  readonly #rows: Collection<StoredBatchRow>;

  constructor(rows: Collection<StoredBatchRow>) {
    this.#rows = rows;
  }

  /** One that is there already stays as it is. */
  async add(rows: StoredBatchRow[]): Promise<void> {
    for await (const group of inGroupsOf(rowsPerCall, rows)) await this.#rows.insertAll(group);
  }

  all(batchId: string, status?: RowStatus): AsyncIterable<StoredBatchRow> {
    return inTurns(this.#pageByPage(batchId, status));
  }

  async *#pageByPage(batchId: string, status?: RowStatus): AsyncGenerator<StoredBatchRow> {
    for (let cursor: string | null = ''; cursor !== null;) {
      const page = await this.page(batchId, { cursor, status, limit: rowsPerCall });
      yield* page.items;
      cursor = page.next;
    }
  }

  async page(batchId: string, { cursor, limit, status }: RowQuery): Promise<List<StoredBatchRow>> {
    const where = { batchId, ...(status && { status }) };
    const found = await this.#rows.find({ where, after: cursor || undefined, limit: limit + 1 });
    const items = found.slice(0, limit);
    return { items, next: found.length > limit ? (items.at(-1)?.id ?? null) : null };
  }

  numbered(batchId: string, numbers: number[]): Promise<(StoredBatchRow | undefined)[]> {
    return mapInGroups(numbers, (number) => this.#rows.get(rowId(batchId, number)));
  }

  /** One query for each status: for a list of them, a database may walk all the batch's rows to spare a sort. */
  async underWay(batchId: string): Promise<ClaimedRow[]> {
    const found = await Promise.all(
      ['running', 'waiting'].map((status) => this.#rows.find({ where: { batchId, status } })),
    );
    return [...new Map(found.flat().map((row) => [row.id, row as ClaimedRow])).values()];
  }

  queued(batchId: string, limit: number): Promise<StoredBatchRow[]> {
    return this.#rows.find({ where: { batchId, status: 'queued' }, limit });
  }

  /** Those that may be taken now. */
  async due(batch: StoredBatch, limit: number): Promise<StoredBatchRow[]> {
    return (await this.queued(batch.id, limit)).filter(({ number }) => mayTake(batch, number));
  }

  /** Its work grows with the batch, so it is not for each row. */
  async count({ id: batchId, total }: StoredBatch): Promise<StoredBatch['counts']> {
    const count = (status: RowStatus): Promise<number> => this.#rows.count({ batchId, status });
    const [succeeded, failed, unknown] = await Promise.all([count('succeeded'), count('failed'), count('unknown')]);
    return { ...allQueued(total - succeeded - failed - unknown), succeeded, failed, unknown };
  }

  /** Ties the next row to one run's id and one session, before that run exists. */
  async claim(batch: StoredBatch, session: { id: string; name: string }): Promise<ClaimedRow | undefined> {
    for (;;) {
      const [next] = await this.due(batch, 1);
      if (!next) return undefined;
      const claim = {
        runId: uuid(),
        sessionKey: session.id,
        sessionId: session.name,
        startedAt: new Date().toISOString(),
      };
      const claimed = await this.#rows.update(next.id, (row) =>
        row.status === 'queued' ? { ...row, ...claim, status: 'running', tries: row.tries + 1 } : undefined,
      );
      if (claimed) return claimed as ClaimedRow;
    }
  }

  /** False if that claim has been settled already. */
  async change({ id, runId }: ClaimedRow, fields: Partial<StoredBatchRow>): Promise<boolean> {
    const changed = await this.#rows.update(id, (row) =>
      row.runId === runId && isUnderWay(row) ? { ...row, ...fields } : undefined,
    );
    return changed !== undefined;
  }

  /** Each only if it still is as the person saw it. */
  async requeue(rows: StoredBatchRow[]): Promise<void> {
    await mapInGroups(rows, ({ id, runId, status }) =>
      this.#rows.update(id, (row) =>
        row.runId === runId && row.status === status ? { ...row, ...queuedAgain, fileIds: undefined } : undefined,
      ),
    );
  }
}
