import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { storedDocuments, storeFormatVersion } from '@watch-and-learn/contracts';
import { expect, onTestFinished, test } from 'vitest';
import { Api, startProduct } from '../support/product.ts';

const versions = Array.from({ length: storeFormatVersion }, (_, index) => index + 1);

test.each(versions)('a store in format %i opens whole, and its routine runs', async (version) => {
  const folder = mkdtempSync(join(tmpdir(), 'wl-format-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const db = new DatabaseSync(join(folder, 'store.sqlite'));
  db.exec(readFileSync(new URL(`store-${version}.sql`, import.meta.url), 'utf8'));
  const product = await startProduct({ WL_DATA_DIR: folder, WL_KEEP_RUNS_DAYS: '0', WL_KEEP_FRAMES_DAYS: '0' });
  onTestFinished(product.stop);
  for (const [name, schema] of Object.entries(storedDocuments)) {
    const docs = db
      .prepare(`SELECT doc FROM ${name}`)
      .all()
      .map(({ doc }) => JSON.parse(String(doc)));
    expect(schema.array().parse(docs)).toEqual(docs);
  }
  db.close();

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
  const run = await api.call('POST', `/routines/${routine.id}/runs`, { arguments: { name: 'Alan' } });
  expect(await api.settled(run)).toMatchObject({ status: 'succeeded', routine: { reused: { group: 'Work' } } });
  await expect.poll(async () => (await api.call('GET', `/sessions/${run.sessionId}`)).status).toBe('ended');
});
