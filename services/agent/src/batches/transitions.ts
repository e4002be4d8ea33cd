/** How a batch goes from one state to the next. */
import { type BatchRest, isBatchAtRest, type RowStatus, type StoredBatch } from '@watch-and-learn/contracts';

type Fields = Partial<StoredBatch>;
type Counts = StoredBatch['counts'];

const failuresBeforePause = 5;
const rowsInPace = 20;

export const afterFirstRow: StoredBatch['bound'] = {
  row: 1,
  rest: { status: 'paused', pausedBecause: 'tried', message: 'The first row was tried. Resume to run the rest.' },
};

export function allQueued(total: number): Counts {
  return { queued: total, running: 0, waiting: 0, succeeded: 0, failed: 0, unknown: 0 };
}

export function mayTake({ status, bound }: StoredBatch, number: number): boolean {
  return status === 'running' && number <= (bound?.row ?? Infinity);
}

/** It takes no more rows, and rests once those under way have ended. */
export function windingDown({ status }: StoredBatch, coming: BatchRest): Fields | undefined {
  return status === 'running' || status === 'queued' ? { status: 'stopping', coming, message: undefined } : undefined;
}

export function stopped(batch: StoredBatch): Fields | undefined {
  if (batch.status === 'paused') return { status: 'stopped', pausedBecause: undefined, message: undefined };
  return isBatchAtRest(batch) ? undefined : { status: 'stopping', coming: { status: 'stopped' }, message: undefined };
}

export interface EndedRow {
  status: RowStatus;
  message?: string;
  /** Absent for a row that a crash cut off, which says nothing about the rows to come. */
  milliseconds?: number;
}

export function afterRow(batch: StoredBatch, { status, message, milliseconds }: EndedRow): Fields {
  const counts = { ...batch.counts, queued: Math.max(0, batch.counts.queued - 1), [status]: batch.counts[status] + 1 };
  if (milliseconds === undefined) return { counts };
  const streak = status === 'succeeded' ? 0 : batch.streak + 1;
  const pause: BatchRest = {
    status: 'paused',
    pausedBecause: 'failures',
    message: `${streak} rows in a row did not succeed. The last said: ${message}`,
  };
  const pace = [...batch.pace, milliseconds].slice(-rowsInPace);
  return { counts, streak, pace, ...(streak >= failuresBeforePause && windingDown(batch, pause)) };
}

export function finished(status: 'succeeded' | 'failed', message?: string): Fields {
  const now = new Date().toISOString();
  return { status, message, coming: undefined, finishedAt: now, restedAt: now };
}

/** With no row under way: the batch at rest, or nothing if it goes on. `next` is its first queued row. */
export function atRest(batch: StoredBatch, counts: Counts, next: number | undefined): Fields | undefined {
  const { source, coming, bound, total } = batch;
  if (!source && next === undefined) {
    const others = total - counts.succeeded;
    const message = others > 0 ? `${others} of ${total} ${total === 1 ? 'row' : 'rows'} did not succeed.` : undefined;
    return { ...finished(others > 0 ? 'failed' : 'succeeded', message), counts, bound: undefined };
  }
  const rest = coming ?? (next !== undefined && bound && next > bound.row ? bound.rest : undefined);
  if (!rest) return undefined;
  // A first row that has yet to be tried is still tried alone.
  const kept = counts.queued === total && bound?.rest.pausedBecause === 'tried' ? bound : undefined;
  return { message: undefined, ...rest, counts, coming: undefined, bound: kept, restedAt: new Date().toISOString() };
}

export function reopened(batch: StoredBatch): Fields {
  return {
    status: batch.source ? 'queued' : 'running',
    turn: batch.turn + 1,
    streak: 0,
    pausedBecause: undefined,
    message: undefined,
    coming: undefined,
    finishedAt: undefined,
    restedAt: undefined,
  };
}

/**
 * A Retry does not set off the rows that a person has held back. Rows are taken in order, so those that are retried,
 * up to `last`, come before any that was never tried.
 */
export function boundOfRetry(batch: StoredBatch, last: number): StoredBatch['bound'] {
  const { status, pausedBecause, message, coming, bound } = batch;
  if (status === 'stopped' || coming?.status === 'stopped') return { row: last, rest: { status: 'stopped' } };
  if (pausedBecause === 'tried' || pausedBecause === 'restored')
    return { row: last, rest: { status: 'paused', pausedBecause, message } };
  return bound && { ...bound, row: Math.max(bound.row, last) };
}

/** By the middle one of the latest rows, so that a row which waited for a person does not count. */
export function secondsLeft({ pace, counts }: StoredBatch, browsers: number): number | undefined {
  const usual = pace.toSorted((one, other) => one - other)[pace.length >> 1];
  return usual === undefined
    ? undefined
    : Math.round((usual * Math.ceil(counts.queued / Math.max(1, browsers))) / 1000);
}
