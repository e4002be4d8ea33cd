import { storedDocuments } from '@watch-and-learn/contracts';
import type { Collection, Store } from '../store/store.ts';
import { eraseFile, eraseRoutine, eraseSession } from './erase.ts';

/** Everything that a user owns, but for the audit log. End their sessions first. */
export async function eraseUserData(store: Store, ownerId: string): Promise<void> {
  for (const { id } of await store.sessions.find({ where: { ownerId } })) await eraseSession(store, id);
  for (const { id } of await store.routines.find({ where: { ownerId } })) await eraseRoutine(store, id);
  for (const { id } of await store.files.find({ where: { ownerId } })) await eraseFile(store, id);
  for (const [name, schema] of Object.entries(storedDocuments)) {
    if (name === 'audit' || !('ownerId' in schema.shape)) continue;
    const collection = store[name as keyof typeof storedDocuments] as Collection<{ id: string; ownerId: string }>;
    await collection.remove({ ownerId });
  }
}
