import { buffer } from 'node:stream/consumers';
import type { BatchPreview } from '@watch-and-learn/contracts';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, expect, test } from 'vitest';
import yauzl from 'yauzl';
import { readSheet } from '../../services/agent/src/sheets/index.ts';
import { openSqliteStore } from '../../services/agent/src/store/sqlite-store.ts';
import { type Installation, startInstallation } from '../accounts/installation.ts';
import { addBatch } from './stored.ts';

let site: Installation;
let ann: Awaited<ReturnType<Installation['addUser']>>;
let batchId: string;

const addFile = async (name: string, text: string) => {
  const { id, mediaType, bytes } = await site.services.files.add(ann.id, name, [Buffer.from(text)]);
  return { id, name, mediaType, bytes };
};

beforeAll(async () => {
  site = await startInstallation(await openSqliteStore(':memory:'));
  ann = await site.addUser('ann');
  const gone = await addFile('gone.pdf', '');
  await site.services.files.remove(gone);
  const invoices = [await addFile('in:voice.pdf', 'one'), await addFile('IN?VOICE.pdf', 'two'), gone];
  const outputs = { invoices, tags: ['a', 'b'], lines: [{ '=item': 'Nut', price: '-5' }] };
  const batch = await addBatch(site.store, { ownerId: ann.id, status: 'failed', name: 'Week 3 ø.csv' }, [
    { line: 2, arguments: { name: '=1+1' }, extra: { '@id': '007' }, status: 'succeeded', outputs },
    { line: 3, status: 'failed', error: { code: 'effect_missing', message: 'Not saved.' } },
  ]);
  batchId = batch.id;
});
afterAll(() => site.stop());

async function download(query: string) {
  const response = await ann.api.fetch('GET', `/batches/${batchId}/results?${query}`);
  expect(response.status).toBe(200);
  return Buffer.from(await response.arrayBuffer());
}

test('CSV results open in Excel, and no cell is a formula', async () => {
  const bytes = await download('format=csv&separator=semicolon');
  expect(bytes.toString()).toMatch(/^\uFEFFBatch row;.*\r\n/);
  const files = 'in:voice.pdf\nIN?VOICE.pdf\ngone.pdf';
  expect(parse(bytes, { bom: true, delimiter: ';' })).toEqual([
    ['Batch row', 'Batch line', 'name', "'@id", 'Batch status', 'Batch error', 'invoices', 'tags', 'lines'],
    ['1', '2', "'=1+1", '007', 'succeeded', '', files, 'a\nb', '[{"=item":"Nut","price":"-5"}]'],
    ['2', '3', 'Supplier 2', '', 'failed', 'Not saved.', '', '', ''],
  ]);
});

test('Excel results have a sheet for each table, and can be of the failed rows only', async () => {
  const lines = await readSheet(await download('format=xlsx'), { parameters: [], sheet: 'lines' });
  expect(lines).toMatchObject({ headers: ['Batch row', '=item', 'price'], rows: [{ cells: ['1', 'Nut', '-5'] }] });
  const failed = await readSheet(await download('format=xlsx&status=failed'), { parameters: [] });
  expect(failed.rows.map(({ cells }) => cells[2])).toEqual(['Supplier 2']);
});

test("a zip has each file once, under the name in its row's cell", async () => {
  const zip = await yauzl.fromBufferPromise(await download('format=zip'));
  const texts: Record<string, string> = {};
  for await (const entry of zip.eachEntry()) {
    texts[entry.fileName] = String(await buffer(await zip.openReadStreamPromise(entry)));
  }
  const [first] = parse<Record<string, string>>(texts['results.csv']!, { bom: true, columns: true });
  const named = first!.invoices!.split('\n');
  expect(named).toEqual(['files/1-in_voice.pdf', 'files/1-IN_VOICE (2).pdf', 'gone.pdf (not in this zip)']);
  expect(named.map((name) => texts[name])).toEqual(['one', 'two', undefined]);
  expect(texts['results-lines.csv']).toContain("Batch row,'=item,price\r\n1,Nut,'-5");
});

async function preview(routineId: string, body: Buffer | string | FormData) {
  const type: Record<string, string> = body instanceof FormData ? {} : { 'content-type': 'text/csv' };
  const response = await fetch(`${site.url}/api/v1/routines/${routineId}/batches/preview`, {
    method: 'POST',
    headers: { ...ann.api.headers, ...type },
    body,
  });
  return (await response.json()) as BatchPreview;
}

test('a preview of results warns of the rows that are done, and runs nothing', async () => {
  const routine = await site.addRoutine(ann.id, 'Add {name}');
  expect(await preview(routine.id, await download('format=csv'))).toMatchObject({
    columns: { name: 'name' },
    rows: [{ arguments: { name: '=1+1' } }, { arguments: { name: 'Supplier 2' } }],
    problems: [],
    warnings: [expect.stringMatching(/earlier batch.*line 2\./)],
  });
  expect((await ann.api.call('GET', '/batches')).items).toHaveLength(1);
});

test("a file column names the user's files, or those that were just uploaded for it", async () => {
  const taught = await site.addRoutine(ann.id, 'Attach {name}');
  const parameters = taught.parameters.map((parameter) => ({ ...parameter, kind: 'file' as const }));
  const routine = await site.services.library.add(ann.id, { ...taught, parameters }, [], new Map());
  await addFile('weekly.pdf', 'last week');
  const [weekly, once] = [await addFile('weekly.pdf', 'this week'), await addFile('once.pdf', 'once')];

  const form = new FormData();
  form.set('file', new Blob(['name\nC:\\scans\\once.pdf\nweekly.pdf\nlost.pdf']));
  form.set('files', JSON.stringify({ 'weekly.pdf': weekly.id, 'C:\\scans\\once.pdf': once.id }));
  expect(await preview(routine.id, form)).toMatchObject({
    rows: [{ arguments: { name: 'once.pdf' } }, { arguments: { name: weekly.id } }, {}],
    problems: [{ line: 4, message: expect.stringContaining('no file called “lost.pdf”') }],
  });
});
