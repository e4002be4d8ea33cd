/** A backup shows a batch as it was then. Since then, any row that had not succeeded may have run. */
import { isBatchAtRest, type StoredBatch } from '@watch-and-learn/contracts';
import type { Contents } from '../store/store.ts';
import { RowRecords } from './row-records.ts';

const message =
  'It comes from a backup, and its queued rows may have run since that was made. Check the site before you resume.';
const error = { code: 'browser_lost', message: 'It was under way when the backup was made.' } as const;

export async function pauseRestoredBatches({ batches, batchRows }: Contents): Promise<void> {
  const rows = new RowRecords(batchRows);
  const status = ['queued', 'running', 'stopping', 'paused', 'stopped'];
  for (const batch of await batches.find({ where: { status } })) {
    if (batch.locked) continue;
    for (const row of await rows.underWay(batch.id))
      await rows.change(row, { status: 'unknown', error, waitingFor: undefined });
    const counts = await rows.count(batch);
    const restedAt = isBatchAtRest(batch) ? batch.restedAt : new Date().toISOString();
    await batches.update(batch.id, (current): StoredBatch => ({
      ...current,
      status: 'paused',
      pausedBecause: 'restored',
      message,
      counts,
      coming: undefined,
      restedAt,
    }));
  }
}
