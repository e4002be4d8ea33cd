import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { storedDocuments, storeFormatVersion } from '@watch-and-learn/contracts';
import { BSON, MongoClient } from 'mongodb';
import { expect } from 'vitest';
import type { CollectionName, Store } from '../../services/agent/src/store/store.ts';
import { Api, type Product } from '../support/product.ts';

export const versions = Array.from({ length: storeFormatVersion }, (_, index) => index + 1);

/** The fixtures are older than anything that is kept by default. */
export const keepEverything = { WL_KEEP_RUNS_DAYS: '0', WL_KEEP_FRAMES_DAYS: '0' };

/** Each is as the product wrote it, with its pictures shrunk. Never edit one: every release must open them all. */
export const fixture = (name: string) => readFileSync(new URL(name, import.meta.url), 'utf8');

export function loadSqlite(version: number, folder: string) {
  const db = new DatabaseSync(join(folder, 'store.sqlite'));
  db.exec(fixture(`store-${version}.sql`));
  db.close();
}

/** The fixture has one database command on each line. */
export async function loadMongo(version: number, uri: string) {
  const client = new MongoClient(uri);
  for (const line of fixture(`store-${version}.mongo.jsonl`).trim().split('\n')) {
    await client.db().command(BSON.EJSON.parse(line));
  }
  await client.close();
}

export async function expectCurrentDocuments(store: Store) {
  for (const [name, schema] of Object.entries(storedDocuments)) {
    const docs = await store[name as CollectionName].find({ where: {} });
    expect(schema.array().parse(docs)).toEqual(docs);
  }
  await store.close();
}

/** Ann's account, token, runs, history and routine are there. */
export async function expectWhole(product: Product) {
  const api = new Api(product.url, 'token-of-ann');
  expect(await api.call('GET', '/me')).toMatchObject({ email: 'ann@example.com' });
  expect((await api.call('GET', '/runs')).items).toMatchObject([
    { text: 'Add Grace to the contacts', status: 'succeeded', steps: { length: 4 } },
    { via: 'command', status: 'succeeded' },
  ]);
  const [session] = (await api.call('GET', '/sessions')).items;
  const history = await api.watchEvents(session.id);
  await history.closed;
  expect(history.events).toContainEqual(expect.objectContaining({ type: 'recording.ended' }));

  const [routine] = (await api.call('GET', '/routines?q=people')).items;
  expect((await api.fetch('GET', `/frames/${encodeURIComponent(routine.steps[1].frameId)}`)).status).toBe(200);
  return { api, routine };
}

export async function expectRoutineToRun({ api, routine }: Awaited<ReturnType<typeof expectWhole>>) {
  const run = await api.call('POST', `/routines/${routine.id}/runs`, { arguments: { name: 'Alan' } });
  expect(await api.settled(run)).toMatchObject({ status: 'succeeded', routine: { reused: { group: 'Work' } } });
  await expect.poll(async () => (await api.call('GET', `/sessions/${run.sessionId}`)).status).toBe('ended');
}
