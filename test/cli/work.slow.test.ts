import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Product, adminToken, startProduct } from '../support/product.ts';
import { type Site, startSite } from '../support/site.ts';
import { connectVnc } from '../support/vnc-client.ts';
import { cli, launch, onTerminal, runJson, temporaryFolder } from './command.ts';

const supplierForm = `<title>Suppliers</title><form method="post" action="/saved" enctype="multipart/form-data">
  <label>Name <input name="name"></label> <label>Contract <input type="file" name="contract"></label> <button>Save</button></form>`;
const doorForm = `<form method="post" action="/opened"><label>Password <input name="p" type="password"></label><button>Enter</button>`;

let product: Product;
let site: Site;
let sessionId: string;
/** Each supplier that the site has taken, with the text of its contract. */
const saved: string[] = [];
/** Keeps the site's answer back. */
let held: Promise<unknown> | undefined;

const options = (files: Record<string, string> = {}) => {
  const cwd = temporaryFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  }
  return { cwd, env: { WL_DATA_DIR: product.dataDir, WL_TOKEN: adminToken } };
};

async function teach(path: string, description: string, demonstrate: () => Promise<unknown>) {
  await product.api.say(sessionId, `Go to ${site.url(path)}`);
  await product.api.call('POST', `/sessions/${sessionId}/recording`);
  await demonstrate();
  await product.api.call('POST', `/sessions/${sessionId}/recording/save`, { description });
}

async function uploadText(name: string, body: string) {
  const init = { method: 'POST', headers: product.api.headers, body };
  return (await fetch(`${product.url}/api/v1/files?name=${name}`, init)).json();
}

async function addSupplierByHand() {
  const { api } = product;
  const file = await uploadText('taught.txt', 'taught');
  const vnc = await connectVnc(api.socketUrl(`/sessions/${sessionId}/vnc`), api.headers);
  await vnc.click(await site.pointOf('/', '[name=name]'));
  await vnc.type('Acme');
  await vnc.click(await site.pointOf('/', '[name=contract]'));
  const chooser = async () => (await api.call('GET', `/sessions/${sessionId}`)).fileChooser;
  await expect.poll(chooser).toBeDefined();
  await api.call('POST', `/sessions/${sessionId}/file-chooser`, {
    chooserId: (await chooser()).id,
    fileIds: [file.id],
  });
  await vnc.click(await site.pointOf('/', 'button'));
  await vnc.click(await site.pointOf('/saved', 'a'));
  await expect.poll(async () => (await api.call('GET', '/files?source=download')).items).toHaveLength(1);
  await vnc.close();
}

beforeAll(async () => {
  site = await startSite({
    '/': supplierForm,
    '/saved': async ({ body }) => {
      const [name, contract] = [...body.matchAll(/\r\n\r\n(.*)\r\n--/g)].map((match) => match[1]);
      saved.push(`${name}: ${contract}`);
      await held;
      return `<h1>Supplier saved</h1><a href="/invoice?for=${name}">Invoice</a>`;
    },
    '/invoice': ({ query }, response) =>
      void response.setHeader('content-disposition', 'attachment; filename="-the invoice.txt"').end(`For ${query.for}`),
    '/door': doorForm,
    '/opened': '<h1>Welcome</h1>',
  });
  product = await startProduct();
  const env = { WL_DATA_DIR: product.dataDir, WL_TOKEN: adminToken };
  const cleanUps = [];
  const started = await runJson(['sessions', 'start'], { env, onFinished: (cleanUp) => cleanUps.push(cleanUp) });
  for (const cleanUp of cleanUps) await cleanUp();
  expect(started).toMatchObject({ code: 0, json: { status: 'ready' } });
  sessionId = started.json.id;

  await teach('/door', 'Unlock the door', () =>
    product.api.say(sessionId, "Type 'taught-word' into the password field and click Enter"),
  );
});

afterAll(() => Promise.all([product?.stop(), site?.stop()]));

test('a secret comes from the environment or a prompt; without one the run waits, and the exit code says so', async () => {
  const unlock = ['run', 'unlock', '--session', sessionId];
  const here = options();
  const given = await runJson([...unlock, '--from-env', 'password=DOOR'], {
    ...here,
    env: { ...here.env, DOOR: 'sesame-1' },
  });
  expect(given).toMatchObject({ code: 0, json: { status: 'succeeded' } });

  const asked = launch(onTerminal([...cli, ...unlock]), here);
  await asked.shows(/stays hidden[^]*\? $/);
  asked.type('sesame-2\r');
  expect(await asked.ended).toEqual({ code: 0, output: expect.stringMatching(/✓ Click.*Enter[^]*\[succeeded/) });
  expect(site.requestsTo('/opened').map(({ body }) => body)).toEqual(['p=taught-word', 'p=sesame-1', 'p=sesame-2']);
  expect(given.output + asked.output()).not.toContain('sesame');

  const waiting = await runJson(unlock, here);
  expect(waiting).toMatchObject({ code: 3, json: { status: 'waiting', waitingFor: { secret: true } } });
  await product.api.call('POST', `/runs/${waiting.json.id}/stop`);
});

test('Ctrl-C stops a run', async () => {
  const running = launch([...cli, 'run', 'unlock', '--session', sessionId, '--keep-waiting', '--json'], options());
  await running.shows(/waits for a person/);
  process.kill(-running.child.pid, 'SIGINT');
  expect((await running.ended).code).toBe(130);
  const { runId } = JSON.parse(running.stdout()).error;
  expect((await product.api.call('GET', `/runs/${runId}`)).status).toBe('stopped');
});

test('a run takes a local file, and saves its download beside one of the same name', async () => {
  await teach('/', 'Add supplier Acme', addSupplierByHand);
  await product.api.say(sessionId, 'Scroll down');
  const here = options({ 'bolt.txt': 'signed', 'out/the_invoice.txt': 'older' });
  const args = ['run', 'add supplier', 'name=Bolt', 'contract=bolt.txt', '--out', 'out', '--session', sessionId];
  const { code, json, output } = await runJson(args, here);

  expect(code, output).toBe(0);
  expect(saved.splice(0)).toEqual(['Acme: taught', 'Bolt: signed']);
  expect(Object.values(json.savedFiles)).toEqual(['out/the_invoice-2.txt']);
  const texts = ['the_invoice.txt', 'the_invoice-2.txt'].map((name) =>
    readFileSync(join(here.cwd, 'out', name), 'utf8'),
  );
  expect(texts).toEqual(['older', 'For Bolt']);
  expect(await runJson(['sessions', 'end', sessionId], here)).toMatchObject({ code: 0 });
});

test('a batch is tried, resumed, left with Ctrl-C, and followed through a restart to its results', async () => {
  const here = options({
    'week/suppliers.csv': 'Company;Contract\r\n007;a/contract.txt\r\nDune;b/contract.txt\r\nElm;terms.txt\r\n',
    'week/a/contract.txt': 'first',
    'week/b/contract.txt': 'second',
    'week/terms.txt': 'third',
  });
  const start = ['batch', 'add supplier', 'week/suppliers.csv', '--column', 'name=Company', '--try', '--no-results'];
  const tried = await runJson(start, here);
  expect(tried, tried.output).toMatchObject({
    code: 0,
    json: { status: 'paused', rows: [{ status: 'succeeded' }, { status: 'queued' }, { status: 'queued' }] },
  });
  const { id } = tried.json;
  await uploadText('terms.txt', 'a later namesake');

  const answer = Promise.withResolvers<void>();
  held = answer.promise;
  const resumed = launch(onTerminal([...cli, 'batch', 'resume', id]), here);
  const following = await resumed.shows(/\[█+░+\] 1\/3 rows/).then(() => launch([...cli, 'batch', 'follow', id], here));
  resumed.type('\x03');
  expect(await resumed.ended).toEqual({ code: 130, output: expect.stringContaining(`batch follow ${id}`) });

  await following.shows(/^1\/3 rows/m);
  await expect.poll(() => saved).toHaveLength(2);
  const restarting = product.restart();
  answer.resolve();
  await restarting;
  expect(await following.ended).toEqual({
    code: 0,
    output: expect.stringMatching(/does not answer[^]*succeeded: 3\/3 rows[^]*Results: suppliers-results.zip/),
  });
  expect(following.rawOutput()).not.toContain('\x1b');
  expect(saved).toEqual(['007: first', 'Dune: second', 'Elm: third']);
  expect(readdirSync(here.cwd).sort()).toEqual(['suppliers-results.zip', 'week']);
});

test('the doctor finds no fault beside a running service', async () => {
  const here = options();
  const { code, json } = await runJson(['doctor'], {
    ...here,
    env: { ...here.env, WL_PORT: new URL(product.url).port },
  });
  const passed = json.checks.filter(({ status }) => status === 'ok').map(({ name }) => name);
  expect(passed).toEqual(expect.arrayContaining(['port', 'service', 'browser']));
  expect(code).toBe(0);
});
