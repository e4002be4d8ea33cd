import { randomUUID } from 'node:crypto';
import type { FileRef, StoredBatch, StoredBatchRow } from '@watch-and-learn/contracts';
import { rowId } from '../../services/agent/src/batches/row-records.ts';
import { allQueued } from '../../services/agent/src/batches/transitions.ts';
import type { Store } from '../../services/agent/src/store/store.ts';

/** A batch straight in the store, with one row for each of `rows`. */
export async function addBatch(store: Store, fields: Partial<StoredBatch>, rows: Partial<StoredBatchRow>[]) {
  const batch: StoredBatch = {
    ...{ id: randomUUID(), ownerId: 'owner', routineId: 'routine', status: 'running', browsers: 1 },
    ...{ routine: { id: fields.routineId ?? 'routine', version: 1, description: 'Add a supplier' } },
    ...{ total: rows.length, counts: allQueued(rows.length), sessions: [], fed: ['name'] },
    ...{ epoch: 0, turn: 0, streak: 0, pace: [], createdAt: new Date().toISOString() },
    ...fields,
  };
  await store.batches.insert(batch);
  for (const [index, row] of rows.entries()) {
    await store.batchRows.insert({
      ...{ id: rowId(batch.id, index + 1), batchId: batch.id, ownerId: batch.ownerId, number: index + 1 },
      ...{ arguments: { name: `Supplier ${index + 1}` }, status: 'queued', outputs: {}, tries: 0 },
      ...row,
    });
  }
  return batch;
}

export function addFailedBatch(store: Store, ownerId: string, name: string) {
  const now = new Date().toISOString();
  const counts = { ...allQueued(0), failed: 1 };
  const fields = { ownerId, name, counts, status: 'failed', finishedAt: now, restedAt: now } as const;
  return addBatch(store, fields, [{ arguments: { name }, status: 'failed', tries: 1 }]);
}

/** Makes the routine upload `paper`: any number of files, or else the taught one. */
export function addUpload(store: Store, routineId: string, { id, name }: FileRef) {
  const paper = {
    name: 'paper',
    label: 'Paper',
    kind: 'file' as const,
    multiple: true,
    secret: false,
    required: false,
  };
  const step = {
    ...{ id: 'upload', summary: 'Upload', effects: [] },
    action: { type: 'upload' as const, target: { tag: 'input', attributes: {} }, files: [{ id, name }] },
    slots: [{ path: 'action.files.0.id', template: [{ parameter: 'paper' }] }],
  };
  return store.routines.update(routineId, (routine) => ({
    ...routine,
    parameters: [...routine.parameters, { ...paper, example: name }],
    steps: [...routine.steps, step],
  }));
}
