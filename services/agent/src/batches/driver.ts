import { isBatchAtRest } from '@watch-and-learn/contracts';
import type { BatchRecords } from './batch-records.ts';
import { Crew } from './crew.ts';
import type { RowRecords } from './row-records.ts';
import type { RowParts } from './row-run.ts';
import { Shift, type ShiftSignals } from './shift.ts';
import { atRest } from './transitions.ts';
import type { Workshop } from './workshop.ts';

export interface DriverParts {
  records: BatchRecords;
  rows: RowRecords;
  workshop: Workshop;
  /** Runs the batch's source and stores the rows that it gives, unless the batch stops first. */
  fillFromSource: (shift: Shift) => Promise<void>;
}

async function restIfDone({ shift, rows, workshop }: RowParts): Promise<void> {
  const batch = await shift.batch();
  if (isBatchAtRest(batch)) return;
  // A replica that has lost the batch may still claim a row or put one back, between any two of these reads.
  const [before] = await rows.queued(batch.id, 1);
  if ((await rows.underWay(batch.id)).length > 0) return;
  const [next = before] = await rows.queued(batch.id, 1);
  const counts = await rows.count(batch);
  if (!atRest(batch, counts, next?.number)) return;
  for (const session of await workshop.liveSessions(batch.id)) await workshop.endSession(session);
  await shift.update((current) => (current.turn === batch.turn ? atRest(current, counts, next?.number) : undefined));
}

/**
 * Takes a batch forward until it rests or this replica leaves. Its lease only spares wasted work: two at once
 * still run no row twice.
 */
export async function drive(parts: DriverParts, id: string, signals: ShiftSignals): Promise<void> {
  const { records, rows, workshop, fillFromSource } = parts;
  const shift = await Shift.begin(records, id, signals);
  if (!shift) return;
  try {
    for (
      let batch = await shift.batch();
      !isBatchAtRest(batch) && !shift.draining.aborted;
      batch = await shift.batch()
    ) {
      if (batch.source) {
        await fillFromSource(shift);
      } else {
        // A crash can come between a row's end and its being counted.
        const counts = await rows.count(batch);
        await shift.update(() => ({ counts }));
        await new Crew({ shift, rows, workshop }).work();
      }
      await restIfDone({ shift, rows, workshop });
    }
  } catch (error) {
    if (error !== shift.leaving.reason) throw error;
  }
}
