import { setImmediate as nextTurn } from 'node:timers/promises';
import type { StoredRun } from '@watch-and-learn/contracts';
import type { Store } from '../store/store.ts';

// Each erases pictures first and the document that leads to them last, so one that is cut short can be repeated.

export async function eraseRun(store: Store, { id }: Pick<StoredRun, 'id'>): Promise<void> {
  await store.frames.removeOf(id);
  await store.runs.remove({ id });
}

export async function eraseRoutine(store: Store, id: string): Promise<void> {
  await store.frames.removeOf(id);
  await store.embeddings.remove(id);
  await store.versions.remove({ routineId: id });
  await store.routines.remove({ id });
}

export async function eraseFile(store: Store, id: string): Promise<void> {
  await store.files.update(id, (file) => ({ ...file, state: 'partial' }));
  await store.chunks.removeOf(id);
  await store.files.remove({ id });
}

export async function erasePicturesOfSession(store: Store, sessionKey: string): Promise<void> {
  for (const run of await store.runs.find({ where: { sessionKey } })) await store.frames.removeOf(run.id);
  await store.frames.removeOf(sessionKey);
}

export async function eraseSession(store: Store, sessionKey: string): Promise<void> {
  await erasePicturesOfSession(store, sessionKey);
  await store.runs.remove({ sessionKey });
  await store.events.remove({ sessionKey });
  await store.sessions.remove({ id: sessionKey });
}

/** With the sessions and runs that hold its values. The files that it downloaded stay. */
export async function eraseBatch(store: Store, batchId: string): Promise<void> {
  for (const { id } of await store.sessions.find({ where: { batchId, status: ['ended', 'failed'] } })) {
    await eraseSession(store, id);
    // SQLite answers without giving the event loop a turn.
    await nextTurn();
  }
  await store.batchRows.remove({ batchId });
  await store.batches.remove({ id: batchId });
}
