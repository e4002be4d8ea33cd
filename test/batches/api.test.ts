import type { Batch, BatchWithRows, StoredBatch, StoredBatchRow, StoredRun } from '@watch-and-learn/contracts';
import { afterAll, expect, test } from 'vitest';
import { pauseRestoredBatches } from '../../services/agent/src/batches/restored.ts';
import { versionToRun } from '../../services/agent/src/batches/routine-versions.ts';
import { sweep } from '../../services/agent/src/retention/sweep.ts';
import { openSqliteStore } from '../../services/agent/src/store/sqlite-store.ts';
import { startInstallation } from '../accounts/installation.ts';
import { addBatch, addFailedBatch, addUpload } from './stored.ts';

// Its one place is taken, so no batch gets a browser.
const site = await startInstallation(openSqliteStore(':memory:'), { WL_MAX_SESSIONS: '1' });
await site.addSession((await site.addUser()).id);
afterAll(() => site.stop());
const { store, services } = site;

async function addAnn() {
  const ann = await site.addUser();
  const routine = await site.addRoutine(ann.id, 'Greet {name}');
  const path = `/routines/${routine.id}/batches`;
  return {
    ...ann,
    routine,
    start: (body: object) => ann.api.call<Batch>('POST', path, body),
    refusal: async (body: object, to = path) => (await ann.api.fetch('POST', to, body)).json() as Promise<any>,
    sendCsv: (body: string, headers = {}) =>
      fetch(`${site.url}/api/v1${path}`, {
        method: 'POST',
        body,
        headers: { ...ann.api.headers, 'content-type': 'text/csv', ...headers },
      }),
    read: ({ id }: { id: string }, query = '') => ann.api.call<BatchWithRows>('GET', `/batches/${id}?${query}`),
    add: (fields: Partial<StoredBatch>, rows: Partial<StoredBatchRow>[]) =>
      addBatch(store, { ownerId: ann.id, routineId: routine.id, ...fields }, rows),
  };
}

const statuses = ({ rows }: BatchWithRows) => rows.map(({ status }) => status);

test('a batch with no room says so, and can be stopped, resumed and erased', async () => {
  const ann = await addAnn();
  const send = async () =>
    (await (await ann.sendCsv('Name;Note\r\n007;a\r\nGrace;b\r\n', { 'idempotency-key': 'k' })).json()) as Batch;
  const batch = await send();
  expect((await send()).id).toBe(batch.id);
  await expect.poll(async () => (await ann.read(batch)).message).toMatch(/waits for room.*WL_MAX_SESSIONS/);
  expect((await ann.read(batch)).rows).toMatchObject([
    { number: 1, line: 2, arguments: { name: '007' }, extra: { Note: 'a' }, status: 'queued', outputs: {} },
    { number: 2, arguments: { name: 'Grace' } },
  ]);
  expect((await ann.api.fetch('DELETE', `/batches/${batch.id}`)).status).toBe(409);

  for (const action of ['stop', 'resume', 'stop']) await ann.api.call('POST', `/batches/${batch.id}/${action}`);
  const stopped = await ann.read(batch, 'wait=30&rows=none');
  expect(stopped).toMatchObject({ status: 'stopped', counts: { queued: 2 } });
  expect(stopped).not.toHaveProperty('rows');
  const page = await ann.api.call('GET', `/batches/${batch.id}/rows?limit=1`);
  expect(await ann.api.call('GET', `/batches/${batch.id}/rows?cursor=${page.next}`)).toMatchObject({
    items: [{ number: 2 }],
    next: null,
  });

  await ann.api.call('DELETE', `/batches/${batch.id}`);
  expect(await store.batchRows.count({ batchId: batch.id })).toBe(0);
  const entries = await store.audit.find({ where: { subject: batch.id } });
  expect(entries.map(({ action }) => action.slice(6))).toEqual(['started', 'stopped', 'resumed', 'stopped', 'deleted']);
});

test('bad rows are named, and leave nothing behind', async () => {
  const ann = await addAnn();
  await ann.api.call('POST', '/secrets', { name: 'p', origin: 'https://example.com', value: 'tr0ub4dor-and-3' });
  expect((await ann.refusal({ rows: [{ name: 'Ada' }, { nom: 'Bo' }] })).detail).toMatch(
    /^Row 2: Unknown arguments: nom/,
  );
  expect((await ann.refusal({ rows: [{ name: 'tr0ub4dor-and-3' }] })).detail).toMatch(/one of your secrets/);
  expect((await ann.refusal({})).code).toBe('invalid_request');
  expect((await ann.refusal({ source: { routineId: ann.routine.id } })).detail).toMatch(/no table or list/);
  expect(await (await ann.sendCsv('city,zip\nOslo,1\n')).text()).toMatch(/is missing/);
  expect(await store.batches.count({ ownerId: ann.id })).toBe(0);
});

test("a column's secret is neither shown nor stored in the clear", async () => {
  const ann = await addAnn();
  const pin = { name: 'pin', label: 'PIN', secret: true, required: true };
  await services.library.revise(ann.id, ann.routine.id, 'edited', ({ parameters }) => ({
    parameters: [...parameters, pin],
  }));
  const batch = (await (await ann.sendCsv('name,pin\nAda,zebracorn\n')).json()) as Batch;
  const [row] = await store.batchRows.find({ where: { batchId: batch.id } });
  expect(row!.sealed).toBeDefined();
  expect(JSON.stringify([row, await store.batches.get(batch.id)])).not.toContain('zebracorn');
  expect(JSON.stringify(await ann.read(batch))).not.toMatch(/zebracorn|sealed/);
});

test('files are found before any row runs, the missing ones are named, and a later namesake changes nothing', async () => {
  const ann = await addAnn();
  const add = (name: string) => services.files.add(ann.id, name, [Buffer.from(crypto.randomUUID())]);
  const [taught, offer, terms] = [await add('taught.pdf'), await add('offer.pdf'), await add('terms.pdf')];
  await addUpload(store, ann.routine.id, taught);

  const rows = (...papers: unknown[]) => ({ rows: papers.map((paper) => ({ name: 'Ada', paper })) });
  expect((await ann.refusal(rows('a.pdf', 'offer.pdf', ['offer.pdf', 'b.pdf']))).detail).toMatch(
    /^Row 1: paper: .*“a.pdf”\. Row 3: paper: .*“b.pdf”\. Nothing has run/,
  );
  expect(await (await ann.sendCsv('name,paper\nAda,offer.pdf\nBo,c.pdf\n')).text()).toMatch(/Line 3.*“c.pdf”/);
  await services.files.remove(taught);
  expect(await (await ann.sendCsv('name\nAda\n')).text()).toMatch(/taught with “taught.pdf”, which is not among/);
  expect(await store.batches.count({ ownerId: ann.id })).toBe(0);

  const batch = await ann.start(rows(['offer.pdf', 'terms.pdf']));
  await add('offer.pdf');
  const { rows: shown } = await ann.read(batch);
  expect(shown[0]!.arguments.paper).toBe('offer.pdf, terms.pdf');
  const [row] = await store.batchRows.find({ where: { batchId: batch.id } });
  expect(row!.fileIds).toEqual({ paper: [offer.id, terms.id] });

  const failed = await ann.add({ status: 'failed' }, [{ status: 'failed', fileIds: row!.fileIds }]);
  await ann.api.call('POST', `/batches/${failed.id}/retry`);
  expect((await store.batchRows.find({ where: { batchId: failed.id } }))[0]).not.toHaveProperty('fileIds');
});

test("a run's table or list feeds a batch, for its owner only", async () => {
  const [ann, bob] = [await addAnn(), await addAnn()];
  const outputs = { people: [{ Name: 'Ada', Town: 'Oslo' }], guests: ['Bo', 'Cy'], nobody: [], title: 'Guests' };
  await store.runs.insert({ id: ann.id, ownerId: ann.id, status: 'succeeded', outputs } as unknown as StoredRun);
  const rowsFrom = async (output: string) =>
    ann.read(await ann.start({ source: { runId: ann.id, output } }), output === 'nobody' ? 'wait=30' : '');
  expect((await rowsFrom('people')).rows).toMatchObject([{ arguments: { name: 'Ada' }, extra: { Town: 'Oslo' } }]);
  expect((await rowsFrom('guests')).rows).toMatchObject([{ arguments: { name: 'Bo' } }, { arguments: { name: 'Cy' } }]);
  expect(await rowsFrom('nobody')).toMatchObject({ status: 'succeeded', rows: [] });
  expect((await ann.refusal({ source: { runId: ann.id } })).detail).toMatch(/must be one of “people”, “guests”/);
  expect((await bob.refusal({ source: { runId: ann.id, output: 'people' } })).status).toBe(404);
});

test('Retry takes unknown rows only by number, and does not set off what was stopped', async () => {
  const ann = await addAnn();
  const batch = await ann.add({ status: 'stopped' }, [
    { status: 'succeeded' },
    { status: 'failed' },
    { status: 'unknown' },
    {},
  ]);
  const path = `/batches/${batch.id}/retry`;
  await ann.api.call('POST', path);
  expect(statuses(await ann.read(batch))).toEqual(['succeeded', 'queued', 'unknown', 'queued']);
  expect((await ann.refusal({}, path)).detail).toMatch(/no failed row.*by its number/);
  expect((await ann.refusal({ rows: [1, 3] }, path)).detail).toMatch(/Row 1 is succeeded/);
  await ann.api.call('POST', path, { rows: [3] });
  expect(statuses(await ann.read(batch))).toEqual(['succeeded', 'queued', 'queued', 'queued']);
  expect((await store.batches.get(batch.id))!.bound).toEqual({ row: 3, rest: { status: 'stopped' } });
});

test('a batch keeps its version but for a repair, and Resume takes the latest if its rows fit', async () => {
  const ann = await addAnn();
  const { id } = ann.routine;
  const toRun = async (version: number) =>
    (await versionToRun(store, await services.library.visible(ann.id, id), version))?.version;
  await services.library.revise(ann.id, id, 'repaired', () => ({}));
  expect(await toRun(1)).toBe(2);
  await services.library.revise(ann.id, id, 'edited', () => ({}));
  expect([await toRun(1), await toRun(2)]).toEqual([1, 2]);

  const [mended, unfit] = [await ann.add({ status: 'paused' }, [{}]), await ann.add({ status: 'paused' }, [{}])];
  expect((await ann.api.call('POST', `/batches/${mended.id}/resume`)).routine.version).toBe(3);
  await services.library.revise(ann.id, id, 'edited', ({ parameters }) => ({
    parameters: [{ ...parameters[0]!, name: 'guest' }],
  }));
  expect((await ann.refusal({}, `/batches/${unfit.id}/resume`)).detail).toMatch(
    /no longer takes name and now needs guest/,
  );

  await ann.api.call('DELETE', `/routines/${id}`);
  expect(await ann.read(mended, 'wait=30')).toMatchObject({
    status: 'stopped',
    message: expect.stringContaining('deleted'),
  });
});

test('out of a backup, a batch is paused and its rows under way are unknown', async () => {
  const restored = openSqliteStore(':memory:');
  const { id } = await addBatch(restored, {}, [{ status: 'succeeded' }, { status: 'running', runId: 'r' }, {}]);
  await pauseRestoredBatches(restored);
  expect(await restored.batches.get(id)).toMatchObject({
    status: 'paused',
    pausedBecause: 'restored',
    counts: { succeeded: 1, unknown: 1, queued: 1 },
  });
  await restored.close();
});

test('a batch is erased once it has rested as long as runs are kept', async () => {
  const ann = await addAnn();
  const old = await ann.add({ status: 'stopped', restedAt: '2020-01-01T00:00:00.000Z' }, [{}]);
  const recent = await addFailedBatch(store, ann.id, 'recent');
  await sweep(store, services.settings, new AbortController().signal);
  expect((await ann.api.call('GET', '/batches')).items).toMatchObject([{ id: recent.id }]);
  expect(await store.batchRows.count({ batchId: old.id })).toBe(0);
});

test('a file sent with curl’s default type is told which to give, as the reference does', async () => {
  const ann = await addAnn();
  const response = await ann.sendCsv('Name\nAda\n', { 'content-type': 'application/x-www-form-urlencoded' });
  expect(await response.json()).toMatchObject({ status: 415, detail: expect.stringContaining('text/csv') });
  const { paths } = await ann.api.call('GET', '/openapi.json');
  const types = Object.keys(paths['/routines/{id}/batches'].post.requestBody.content);
  expect(types).toEqual(['application/json', 'text/csv', 'application/octet-stream']);
});
