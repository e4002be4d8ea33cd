import { execFile, execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Design } from '../routines/harness/design.ts';
import { Pupil } from '../routines/harness/pupil.ts';
import { startStage } from '../routines/harness/stage.ts';
import { loadTasks } from '../routines/harness/tasks.ts';
import { type Api, startProduct } from '../support/product.ts';
import { recordingOf, startSupplierSite } from './supplier-site.ts';

const tasks = await loadTasks(`${import.meta.dirname}/../routines/fixtures/*.ts`);
const product = await startProduct({ WL_LOG_LEVEL: 'warn' });
const { api } = product;
const [session, colleague, suppliers] = await Promise.all([
  api.startSession(),
  api.addUser('colleague@example.com'),
  startSupplierSite(),
]);
const folder = mkdtempSync(join(tmpdir(), 'wl-script-'));
symlinkSync(resolve('node_modules'), join(folder, 'node_modules'));
const CHROMIUM_PATH = process.env.WL_CHROMIUM_PATH ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
afterAll(() => Promise.all([product.stop(), suppliers.stop()]).then(() => rmSync(folder, { recursive: true })));

/** Exports the routine, and runs the script as it comes. */
async function runScript(id: string, flags: string[], settings = {}) {
  const file = join(folder, `${id}.mjs`);
  writeFileSync(file, await (await api.fetch('GET', `/routines/${id}/export?format=playwright`)).text());
  const env = { ...process.env, CHROMIUM_PATH, ...settings };
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((done) =>
    execFile(process.execPath, [file, ...flags], { cwd: folder, env }, (error, stdout, stderr) =>
      done({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

async function teach(name: string) {
  const task = tasks.find((each) => each.name === name)!;
  const stage = await startStage(await task.start());
  const routine = await new Pupil(api, task, stage, session.id).learn();
  await stage.reset(new Design());
  return { task, stage, routine, [Symbol.asyncDispose]: stage.stop };
}

async function replay(as: Api, id: string, request: object) {
  let run = await as.call('POST', `/routines/${id}/runs`, request);
  while (['queued', 'running'].includes(run.status)) run = await as.settled(run);
  expect(run, run.message).toMatchObject({ status: 'succeeded' });
  return run;
}

test('a script answers dialogs, and works in a popup and a new tab', async () => {
  await using taught = await teach('dialogs, a popup and a new tab');
  const { task, stage, routine } = taught;
  const ended = await runScript(routine.id, ['--new_title', 'It’s "`${winter}`"', '--owner', 'Bob Ray']);
  expect(ended).toEqual({ code: 0, stdout: '{}\n', stderr: '' });
  expect(await stage.changes()).toEqual(task.expected({ title: 'It’s "`${winter}`"', owner: 'Bob Ray' }));
});

test('a script prints what it read from the named row, and so does the routine once another user has imported it', async () => {
  await using taught = await teach('a named row and a table as outputs');
  const { task, routine } = taught;
  const outputs = task.outputs!({ product: 'Chair' });
  const ended = await runScript(routine.id, ['--product', 'Chair']);
  expect(ended.stderr).toBe('');
  expect(JSON.parse(ended.stdout)).toEqual(outputs);

  const file = await api.call('GET', `/routines/${routine.id}/export?format=json`);
  const copy = await colleague.call('POST', '/routines/import', file);
  expect((await colleague.fetch('GET', `/frames/${copy.steps[1].frameId}`)).status).toBe(200);
  const { id: sessionId } = await colleague.startSession();
  const asked = await colleague.say(sessionId, task.wording({ product: 'Chair' }));
  expect(asked.waitingFor?.message).toContain('imported from a file');
  expect((await colleague.resume(asked, '1')).outputs).toEqual(outputs);
  await colleague.endSession(sessionId);
});

test('a script ticks rows, uploads, checks and downloads, and types its secret only on its origin', async () => {
  const sample = readFileSync(new URL('../formats/routine-1.json', import.meta.url), 'utf8');
  const file = JSON.parse(sample.replaceAll('https://suppliers.example.com', suppliers.url));
  writeFileSync(join(folder, 'terms.txt'), 'Net 30');
  const flags = ['--suppliers', 'Ann', '--suppliers', 'bob', '--contract', 'terms.txt'];
  const secret = { SECRET_PASSWORD: 'open sesame 9' };
  const ended = await runScript((await api.call('POST', '/routines/import', file)).id, flags, secret);
  expect(ended).toMatchObject({ code: 0, stderr: '' });
  expect(readFileSync(JSON.parse(ended.stdout).invoice, 'utf8')).toBe('Total: 12');
  const saved = [{ pw: 'open sesame 9' }, { picked: 'Ann' }, { picked: 'Bob' }, { contract: 'Net 30' }];
  expect(new Set(await suppliers.changes())).toEqual(new Set(saved));

  file.steps[0].action.url = `${suppliers.url.replace('127.0.0.1', 'localhost')}/documents`;
  const misled = await runScript((await api.call('POST', '/routines/import', file)).id, flags, secret);
  expect(misled).toMatchObject({ code: 1, stderr: expect.stringContaining('SECRET_PASSWORD was not typed') });
  expect(misled.stderr).not.toContain('sesame');
  expect(await suppliers.changes()).toHaveLength(saved.length);
});

test('a Chrome recording replays with new values, as a routine and as a script', async () => {
  const { id, parameters } = await api.call('POST', '/routines/import', recordingOf(suppliers.url, 'Xyzzy-plugh-42'));
  const nameOf = (example: string) => parameters.find((each: any) => each.example === example).name;
  const values = { supplier: 'Bolt & Co', [nameOf('Bob')]: 'Ann', country: 'Chile', account: 'GB-200' };
  const saved = new Set([
    ...[{ user: 'carla', pw: 'open sesame 9' }, { account: 'GB-200' }, { note: 'Fragile' }, { agreed: true }],
    ...[{ buyer: 'Ann' }, { draft: true }, { supplier: 'Bolt & Co', country: '2', active: 'on', reference: 'R-77' }],
  ]);
  await suppliers.reset(new Design());
  await replay(api, id, { sessionId: session.id, arguments: { ...values, password: 'open sesame 9' } });
  expect(new Set(await suppliers.changes())).toEqual(saved);

  await suppliers.reset(new Design());
  const flags = Object.entries(values).flatMap(([name, value]) => [`--${name}`, value]);
  expect(await runScript(id, flags, { SECRET_PASSWORD: 'open sesame 9' })).toMatchObject({ code: 0, stderr: '' });
  expect(new Set(await suppliers.changes())).toEqual(saved);
});
