import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Settings, StoredSession } from '@watch-and-learn/contracts';
import type { Store, Where } from '../store/store.ts';
import { eraseFile, eraseBatch, erasePicturesOfSession, eraseSession } from './erase.ts';

const sessionsPerRead = 100;

function daysAgo(days: number): { before: string } {
  return { before: new Date(Date.now() - days * 86_400_000).toISOString() };
}

/** `erase` must take a session out of `where`. */
async function eraseAll(
  store: Store,
  where: Where<StoredSession>,
  erase: (key: string) => Promise<unknown>,
  stopping: AbortSignal,
): Promise<void> {
  while (!stopping.aborted) {
    const sessions = await store.sessions.find({ where, limit: sessionsPerRead });
    if (sessions.length === 0) return;
    for (const { id } of sessions) await erase(id);
    // SQLite answers without giving the event loop a turn.
    await nextTurn();
  }
}

/** Erases old downloads, and what is left of a file whose writing or erasing was cut short. Uploads stay. */
export async function sweepFiles(store: Store, keepDays: number, stopping: AbortSignal): Promise<void> {
  const leftovers = { state: 'partial', createdAt: daysAgo(1) };
  for (const where of keepDays > 0 ? [leftovers, { source: 'download', createdAt: daysAgo(keepDays) }] : [leftovers]) {
    for (const { id } of await store.files.find({ where })) {
      if (stopping.aborted) return;
      await eraseFile(store, id);
      await nextTurn();
    }
  }
}

export async function sweepAudit(store: Store, keepDays: number): Promise<void> {
  if (keepDays > 0) await store.audit.remove({ at: daysAgo(keepDays) });
}

/** Erases the history and the pictures of sessions that ended long enough ago. Routines keep theirs. */
export async function sweep(
  store: Store,
  { WL_KEEP_RUNS_DAYS, WL_KEEP_FRAMES_DAYS }: Pick<Settings, 'WL_KEEP_RUNS_DAYS' | 'WL_KEEP_FRAMES_DAYS'>,
  stopping: AbortSignal,
): Promise<void> {
  if (WL_KEEP_RUNS_DAYS > 0) {
    for (const { id } of await store.batches.find({ where: { restedAt: daysAgo(WL_KEEP_RUNS_DAYS) } })) {
      if (!stopping.aborted) await eraseBatch(store, id);
    }
    await eraseAll(store, { endedAt: daysAgo(WL_KEEP_RUNS_DAYS) }, (key) => eraseSession(store, key), stopping);
  }
  if (WL_KEEP_FRAMES_DAYS > 0) {
    const erasePictures = async (key: string): Promise<void> => {
      await erasePicturesOfSession(store, key);
      await store.sessions.update(key, (session) => ({ ...session, framesErasedAt: new Date().toISOString() }));
    };
    await eraseAll(store, { framesErasedAt: null, endedAt: daysAgo(WL_KEEP_FRAMES_DAYS) }, erasePictures, stopping);
  }
}
