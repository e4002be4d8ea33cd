import { randomBytes } from 'node:crypto';
import { ProblemError } from '@watch-and-learn/contracts';
import type { Collection, Db } from 'mongodb';
import { ignoring, mongoCodes } from './mongo-connection.ts';

const stagedPrefix = 'staged-';

interface Replacement {
  _id: 'replacement';
  prefix: string;
  /** From the moment that this is set, the staged collections are the truth. */
  complete: boolean;
}

function marker(db: Db): Collection<Replacement> {
  return db.collection('store');
}

async function namesStartingWith(db: Db, prefix: string): Promise<string[]> {
  const collections = await db.listCollections({}, { nameOnly: true }).toArray();
  return collections.map(({ name }) => name).filter((name) => name.startsWith(prefix));
}

async function dropAll(db: Db, names: string[]): Promise<void> {
  for (const name of names) await db.dropCollection(name).catch(ignoring(mongoCodes.namespaceNotFound));
}

/** All or nothing without a transaction: `fill` writes collections under a prefix, which then take the real names. */
export async function replaceCollections(db: Db, fill: (prefix: string) => Promise<void>): Promise<void> {
  const _id = 'replacement';
  const prefix = `${stagedPrefix}${randomBytes(4).toString('hex')}.`;
  const leftovers = await namesStartingWith(db, stagedPrefix);
  await marker(db).updateOne({ _id, complete: false }, { $set: { prefix } }, { upsert: true });
  await dropAll(db, leftovers);
  try {
    await fill(prefix);
  } catch (error) {
    // If the server is away, the next try drops them.
    await namesStartingWith(db, prefix)
      .then((names) => dropAll(db, names))
      .catch(() => undefined);
    throw error;
  }
  if ((await marker(db).updateOne({ _id, prefix }, { $set: { complete: true } })).matchedCount === 0) {
    await dropAll(db, await namesStartingWith(db, prefix));
    throw new ProblemError('request_in_progress', 'Another restore began meanwhile, so this one changed nothing.');
  }
  await finishReplacing(db);
}

/** Whoever opens the store calls this too, in case the process that began it died. */
export async function finishReplacing(db: Db): Promise<void> {
  const replacement = await marker(db).findOne({ _id: 'replacement', complete: true });
  if (!replacement) return;
  for (const name of await namesStartingWith(db, replacement.prefix)) {
    await db
      .renameCollection(name, name.slice(replacement.prefix.length), { dropTarget: true })
      .catch(ignoring(mongoCodes.namespaceNotFound));
  }
  await marker(db).deleteOne(replacement);
}
