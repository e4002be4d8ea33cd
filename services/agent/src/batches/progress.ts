import type { StoredBatch, StoredSession } from '@watch-and-learn/contracts';
import type { ClaimedRow } from './row-records.ts';
import { secondsLeft } from './transitions.ts';

/** What a batch is doing at this moment, which its own document does not hold. */
export function withProgress(batch: StoredBatch, underWay: ClaimedRow[], live: StoredSession[]): StoredBatch {
  const waiting = underWay.filter(({ status }) => status === 'waiting');
  const counts = {
    ...batch.counts,
    queued: Math.max(0, batch.counts.queued - underWay.length),
    running: underWay.length - waiting.length,
    waiting: waiting.length,
  };
  const sessions = live.map(({ id, name }) => ({
    id: name,
    row: underWay.find((row) => row.sessionKey === id)?.number,
  }));
  const [asking] = waiting;
  const held = live.every(({ status }) => status === 'starting') ? live[0]?.detail : undefined;
  const message = asking
    ? `Row ${asking.number} waits for you. ${asking.waitingFor?.message}`
    : (batch.message ?? held);
  const left = batch.status === 'running' ? secondsLeft(batch, live.length) : undefined;
  return { ...batch, counts, sessions, message, secondsLeft: left };
}
