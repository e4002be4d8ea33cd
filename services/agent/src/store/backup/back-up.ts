import type { Writable } from 'node:stream';
import type { BetterAuthOptions, DBAdapter } from 'better-auth';
import { getAuthTables } from 'better-auth/db';
import { type AnyDocument, currentFormat } from '../formats.ts';
import { collectionNames, type Contents, type Store } from '../store.ts';
import { accountRecords } from './account-records.ts';
import { type Entry, writeArchive } from './archive.ts';

/** Small, since one run, profile or picture can take megabytes. */
const pageSize = 25;

async function* everyPage<Item extends { id: string }>(page: (after: string) => Promise<Item[]>): AsyncIterable<Item> {
  for (let after: string | undefined = ''; after !== undefined;) {
    const items: Item[] = await page(after);
    yield* items;
    after = items.at(-1)?.id;
  }
}

/** Leaves out a record whose user came too late to be read, or is gone: SQLite would refuse it. */
async function* accountEntries(accounts: DBAdapter, schema: BetterAuthOptions): AsyncIterable<Entry> {
  const written = new Map<string, Set<unknown>>();
  for (const [model, { fields }] of Object.entries(getAuthTables(schema))) {
    const ids = new Set<unknown>();
    const page = (after: string): Promise<AnyDocument[]> =>
      accounts.findMany({
        model,
        where: after ? [{ field: 'id', operator: 'gt', value: after }] : [],
        sortBy: { field: 'id', direction: 'asc' },
        limit: pageSize,
      });
    for await (const record of everyPage(page)) {
      const orphaned = Object.entries(fields).some(
        ([field, { references }]) =>
          references?.field === 'id' && record[field] && written.get(references.model)?.has(record[field]) === false,
      );
      if (orphaned) continue;
      ids.add(record.id);
      yield { type: 'account', model, record };
    }
    written.set(model, ids);
  }
}

/** One that is deleted meanwhile is left partial, so that the restored service sweeps it away. */
async function* fileEntries({ files, chunks }: Contents): AsyncIterable<Entry> {
  for await (const file of everyPage((after) => files.find({ where: { state: 'whole' }, after, limit: pageSize }))) {
    const { id: fileId, ownerId } = file;
    let index = 0;
    for (let bytes; index < file.chunks && (bytes = await chunks.read(fileId, index)); index++) {
      yield { type: 'chunk', fileId, index, ownerId, bytes: Buffer.from(bytes).toString('base64') };
    }
    yield { type: 'document', collection: 'files', doc: index < file.chunks ? { ...file, state: 'partial' } : file };
  }
}

/** What is referred to is read after what refers to it, so that nothing made meanwhile lacks its pictures or owner. */
async function* entriesOf(contents: Contents, accounts: DBAdapter, schema: BetterAuthOptions): AsyncIterable<Entry> {
  const first = collectionNames.filter((name) => name !== 'sessions' && name !== 'files');
  for (const collection of [...first, 'sessions' as const]) {
    const page = (after: string): Promise<AnyDocument[]> =>
      contents[collection].find({ where: {}, after, limit: pageSize });
    for await (const doc of everyPage(page)) yield { type: 'document', collection, doc };
  }
  yield* fileEntries(contents);
  for await (const frame of everyPage((after) => contents.frames.page(after, pageSize))) {
    yield { type: 'frame', ...frame, jpeg: Buffer.from(frame.jpeg).toString('base64') };
  }
  for await (const embedding of everyPage((after) => contents.embeddings.page(after, pageSize))) {
    yield { type: 'embedding', ...embedding };
  }
  yield* accountEntries(accounts, schema);
}

/** Returns the number of entries. */
export async function backUp(
  store: Store,
  schema: BetterAuthOptions,
  output: Writable,
  format = currentFormat,
): Promise<number> {
  const accounts = await accountRecords(store, schema);
  let count = 0;
  await store.readAll(async (contents) => {
    count = await writeArchive(format.version, entriesOf(contents, accounts, schema), output);
  });
  return count;
}
