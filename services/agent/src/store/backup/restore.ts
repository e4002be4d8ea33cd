import type { Readable } from 'node:stream';
import type { BetterAuthOptions, DBAdapter } from 'better-auth';
import { getAuthTables } from 'better-auth/db';
import { pauseRestoredBatches } from '../../batches/restored.ts';
import { pauseRestoredSchedules } from '../../schedules/restored.ts';
import { currentFormat, type Format, upgraded } from '../formats.ts';
import { type Collection, type CollectionName, collectionNames, type Contents, type Store } from '../store.ts';
import { accountRecords } from './account-records.ts';
import { BackupError, type Entry, fromNewerRelease, readArchive } from './archive.ts';

/** What a service makes by starting, and its first administrator by signing in. */
const incidental: CollectionName[] = ['tokens', 'requests', 'attempts', 'audit', 'preferences'];
/** MongoDB journals writes that arrive together in one go. */
const writesAtOnce = 25;

async function refuseUsedStore(store: Store, accounts: DBAdapter): Promise<void> {
  const users = await accounts.count({ model: 'user' });
  const found = users > 1 ? [`users: ${users}`] : [];
  for (const name of collectionNames.filter((name) => !incidental.includes(name))) {
    const count = await store[name].count({});
    if (count > 0) found.push(`${name}: ${count}`);
  }
  if (found.length > 0) {
    throw new BackupError(
      `This store holds users' data (${found.join(', ')}). Restore into an empty one, or add --replace to lose that data.`,
    );
  }
}

/** A run that went back to an earlier step could repeat an action in a browser that is still open. */
async function refuseLiveSessions(store: Store): Promise<void> {
  const live = await store.sessions.count({ status: ['starting', 'ready'] });
  if (live > 0) throw new BackupError(`This store has live sessions (${live}). End them, then restore.`);
}

/** Sign-ins and links may have ended since the backup, and are easily got again. API tokens are not. */
function isLeftOut(entry: Entry): boolean {
  if (entry.type === 'account') return entry.model === 'session';
  return (
    entry.type === 'document' && entry.collection === 'tokens' && !('kind' in entry.doc && entry.doc.kind === 'api')
  );
}

async function writerOf(
  contents: Contents,
  schema: BetterAuthOptions,
  written: number,
  format: Format,
): Promise<(entry: Entry) => Promise<unknown>> {
  const accounts = await accountRecords(contents, schema);
  const tables = new Map(Object.entries(getAuthTables(schema)));
  return async (entry) => {
    switch (entry.type) {
      case 'document': {
        const name = collectionNames.find((known) => known === entry.collection);
        if (!name) throw fromNewerRelease(`it has a collection "${entry.collection}"`);
        const collection = contents[name] as Collection<{ id: string }>;
        return collection.insert(upgraded(entry.doc, name, written, format));
      }
      case 'frame':
        return contents.frames.put({ ...entry, jpeg: Buffer.from(entry.jpeg, 'base64') });
      case 'chunk':
        return contents.chunks.put({ ...entry, bytes: Buffer.from(entry.bytes, 'base64') });
      case 'embedding':
        return contents.embeddings.put(entry, entry);
      case 'account': {
        const { model, record } = entry;
        const fields = tables.get(model)?.fields;
        const unknown = Object.keys(record).find((field) => !fields || (field !== 'id' && !(field in fields)));
        if (unknown) throw fromNewerRelease(`its accounts have "${model}.${unknown}"`);
        return accounts.create({ model, data: record, forceAllowId: true });
      }
    }
  };
}

/** Changes nothing unless all of the archive is read and written. Returns the number of entries read. */
export async function restore(
  store: Store,
  schema: BetterAuthOptions,
  input: Readable,
  { replace = false, format = currentFormat } = {},
): Promise<number> {
  const archive = await readArchive(input);
  if (archive.format > format.version) {
    throw fromNewerRelease(
      `its data is in format ${archive.format}, and this one reads up to format ${format.version}`,
    );
  }
  await (replace ? refuseLiveSessions(store) : refuseUsedStore(store, await accountRecords(store, schema)));

  let count = 0;
  await store.replaceAll(async (empty) => {
    const write = await writerOf(empty, schema, archive.format, format);
    let batch: Entry[] = [];
    const flush = async (): Promise<void> => {
      // None may still be under way when a failure is undone.
      const failure = (await Promise.allSettled(batch.map(write))).find((result) => result.status === 'rejected');
      if (failure) throw failure.reason;
      batch = [];
    };
    for await (const entry of archive.entries) {
      count++;
      if (isLeftOut(entry)) continue;
      // Accounts refer to one another, so they keep their order.
      if (batch.push(entry) === writesAtOnce || entry.type === 'account') await flush();
    }
    await flush();
    await pauseRestoredBatches(empty);
    await pauseRestoredSchedules(empty);
  });
  return count;
}
