import type { Batch, BatchWithRows, Routine, Run, Session } from '@watch-and-learn/contracts';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { startProduct } from '../support/product.ts';
import { startSite } from '../support/site.ts';

const form = `<h1>New supplier</h1><form method="post" action="/save">
  <label>Name <input name="name"></label>
  <label>Kind <select name="kind"><option>Other<option>Goods<option>Services</select></label>
  <button>Save</button></form>
  <script>
    const [form] = document.forms;
    form.oninput = () => (onbeforeunload = (event) => event.preventDefault());
    form.onsubmit = () => {
      if (form.elements.name.value !== 'Messy') return void (onbeforeunload = null);
      open('/help');
      alert('That name is not allowed.');
      return false;
    };
  </script>`;

let saved: string[] = [];
let asksForPassword = false;
/** While set, the site saves a supplier and then keeps its answer back. */
let held: PromiseWithResolvers<void> | undefined;
const taken = new Set<string>();

const site = await startSite({
  '/new': () =>
    asksForPassword
      ? '<h1>Sign in</h1><form><label>User <input></label><label>Password <input type="password"></label><button>Sign in</button></form>'
      : form,
  '/invite': `<h1>New member</h1><form method="post" action="/save"><label>Name <input name="name"></label>
    <label>New password <input name="secret" type="password" autocomplete="new-password"></label><button>Save</button></form>`,
  '/help': '<h1>Help</h1>',
  '/offers': `<h1>Offers</h1><table><thead><tr><th>Name<th>Kind</thead>
    <tbody><tr><td>Offer One<td>Goods<tr><td>Offer Two<td>Services</table>`,
  '/save': async ({ body }, response) => {
    const name = new URLSearchParams(body).get('name')!;
    if (taken.has(name)) return `<p role="alert" class="error">That name is already taken.</p>${form}`;
    saved.push([name, ...new URLSearchParams(body).getAll('secret')].join(' '));
    await held?.promise;
    if (name === 'Shaky') response.statusCode = 500;
    return name === 'Shaky' ? '<h1>Server error</h1>' : '<p role="status">The supplier was saved.</p>';
  },
});
const product = await startProduct();
const { api } = product;
afterAll(() => Promise.all([product.stop(), site.stop()]));

let addSupplier: Routine;
let listOffers: Routine;
let addMember: Routine;
let own: Session;

beforeAll(async () => {
  own = await api.startSession();
  const recording = `/sessions/${own.id}/recording`;
  const say = async (text: string) => expect(await api.say(own.id, text)).toMatchObject({ status: 'succeeded' });
  await say(`Navigate to ${site.url('/new')}`);
  await api.call('POST', recording);
  await say('Type Acme into Name and select Goods in Kind and click Save');
  addSupplier = await api.call('POST', `${recording}/save`, { description: 'Add supplier Acme of kind Goods' });

  await say(`Navigate to ${site.url('/offers')}`);
  await api.call('POST', recording);
  const point = await site.pointOf('/offers', 'td');
  await api.call('POST', `${recording}/outputs`, { name: 'offers', kind: 'table', point });
  listOffers = await api.call('POST', `${recording}/save`, { description: 'List the offers' });

  await say(`Navigate to ${site.url('/invite')}`);
  await api.call('POST', recording);
  await say('Type Ann into Name and type first-secret into New password and click Save');
  addMember = await api.call('POST', `${recording}/save`, { description: 'Add member Ann' });
  await api.endSession(own.id);
});

beforeEach(() => {
  saved = [];
});

const start = (names: string[], options = {}) =>
  api.call<Batch>('POST', `/routines/${addSupplier.id}/batches`, {
    rows: names.map((name) => ({ name })),
    arguments: { kind: 'Services' },
    ...options,
  });
const read = ({ id }: Batch, wait = 0) => api.call<BatchWithRows>('GET', `/batches/${id}?wait=${wait}`);
const act = ({ id }: Batch, action: string, body?: object) => api.call<Batch>('POST', `/batches/${id}/${action}`, body);
const statuses = ({ rows }: BatchWithRows) => rows.map(({ status }) => status);

async function atRest(batch: Batch) {
  for (;;) {
    const now = await read(batch, 55);
    if (!['queued', 'running', 'stopping'].includes(now.status)) return now;
  }
}

test('the bare call runs every row in one browser, whatever the row before left there', async () => {
  taken.add('Taken');
  const response = await fetch(`${product.url}/api/v1/routines/${addSupplier.id}/batches`, {
    method: 'POST',
    headers: { ...api.headers, 'content-type': 'text/csv' },
    body: 'name,kind\nMessy,Goods\n007,Goods\nOdd,Nonesuch\nTaken,Goods\nShaky,Goods\nLast,Services\n',
  });
  expect(response.status).toBe(202);
  const batch = await atRest((await response.json()) as Batch);
  expect(batch).toMatchObject({
    status: 'failed',
    counts: { succeeded: 2, failed: 3, unknown: 1 },
    rows: [
      { status: 'failed', error: { message: expect.stringContaining('not allowed') } },
      { status: 'succeeded', arguments: { name: '007' } },
      { status: 'failed', error: { code: 'option_not_found', message: expect.not.stringContaining('Resume') } },
      { status: 'failed', error: { message: expect.stringContaining('already taken') } },
      { status: 'unknown' },
      { status: 'succeeded' },
    ],
  });
  expect(saved).toEqual(['007', 'Shaky', 'Last']);
  expect((await api.call('GET', `/sessions?batchId=${batch.id}`)).items).toMatchObject([{ status: 'ended' }]);
  expect((await api.call('GET', '/sessions?batchId=none')).items).toMatchObject([{ id: own.id }]);
});

test('refusals in a row pause it, and Retry runs them again with the rest', async () => {
  const names = ['A', 'B', 'C', 'D', 'E', 'F'].map((letter) => `Firm ${letter}`);
  for (const name of names) taken.add(name);
  const batch = await start(names);
  const paused = await atRest(batch);
  expect(paused).toMatchObject({ status: 'paused', pausedBecause: 'failures', counts: { failed: 5, queued: 1 } });

  taken.clear();
  await act(batch, 'retry', { rows: [2] });
  expect(await atRest(batch)).toMatchObject({ status: 'failed', counts: { succeeded: 2, failed: 4 } });
  expect(saved).toEqual(['Firm B', 'Firm F']);
});

test('on two browsers, a graceful restart finishes the rows under way, and a crash leaves them unknown', async () => {
  const names = ['1', '2', '3', '4', '5'].map((number) => `Mill ${number}`);
  held = Promise.withResolvers();
  const batch = await start(names, { browsers: 2 });
  await expect.poll(() => saved.length, { timeout: 60_000 }).toBe(2);
  const { sessions } = await read(batch);
  expect(sessions.map(({ row }) => row).sort()).toEqual([1, 2]);
  expect((await api.fetch('POST', `/sessions/${sessions[0]!.id}/messages`, { text: 'Scroll down' })).status).toBe(409);

  const restarted = product.restart();
  await expect.poll(product.output).toContain('Finishing the batch rows');
  held.resolve();
  held = Promise.withResolvers();
  await restarted;
  await expect.poll(() => saved.length, { timeout: 60_000 }).toBe(4);
  expect(statuses(await read(batch))).toEqual(['succeeded', 'succeeded', 'running', 'running', 'queued']);

  held = undefined;
  await product.restart({}, 'SIGKILL');
  expect(statuses(await atRest(batch))).toEqual(['succeeded', 'succeeded', 'unknown', 'unknown', 'succeeded']);
  expect((await api.fetch('POST', `/batches/${batch.id}/retry`)).status).toBe(409);
  expect(saved.sort()).toEqual(names);
});

test("a routine's table feeds another; a sign-in waits for a person; the first row is tried alone", async () => {
  asksForPassword = true;
  const request = { source: { routineId: listOffers.id }, tryFirst: true };
  const batch = await api.call<Batch>('POST', `/routines/${addSupplier.id}/batches`, request);
  await expect.poll(async () => (await read(batch)).message, { timeout: 60_000 }).toMatch(/^Row 1 waits.*sign in/);

  asksForPassword = false;
  const [first] = (await read(batch)).rows;
  await site.evaluate('/new', 'void setTimeout(() => location.reload())');
  await site.pointOf('/new', 'select');
  await api.call<Run>('POST', `/runs/${first!.runId}/resume`);
  expect(await atRest(batch)).toMatchObject({ status: 'paused', pausedBecause: 'tried', total: 2 });
  expect(saved).toEqual(['Offer One']);

  await act(batch, 'resume');
  expect(await atRest(batch)).toMatchObject({ status: 'succeeded' });
  expect(saved).toEqual(['Offer One', 'Offer Two']);
});

test('a secret comes from its row or from one question, and a person who takes the controls holds the row', async () => {
  const secret = addMember.parameters.find((parameter) => parameter.secret)!.name;
  const rows = [{ name: 'Bo', [secret]: 'from-the-row' }, { name: 'Cy' }, { name: 'Di' }];
  const batch = await api.call<Batch>('POST', `/routines/${addMember.id}/batches`, { rows });
  const row = async (number: number) => (await read(batch)).rows[number - 1]!;
  await expect.poll(async () => (await row(2)).waitingFor?.secret, { timeout: 60_000 }).toBe(true);

  held = Promise.withResolvers();
  const { runId, sessionId } = await row(2);
  await api.call('POST', `/runs/${runId}/resume`, { text: 'from-the-question' });
  await expect.poll(() => saved.length).toBe(2);
  const vnc = api.socket(`/sessions/${sessionId}/vnc`);
  await expect.poll(async () => (await api.call('GET', `/sessions/${sessionId}`)).controller).toBe('person');
  held.resolve();
  held = undefined;
  await expect
    .poll(async () => (await read(batch)).rows.some(({ waitingFor }) => waitingFor?.reason === 'control'))
    .toBe(true);
  expect(saved).toHaveLength(2);
  vnc.terminate();
  await api.call('DELETE', `/sessions/${sessionId}/control`);

  const done = await atRest(batch);
  expect(done.status).toBe('succeeded');
  expect(saved).toEqual(['Bo from-the-row', 'Cy from-the-question', 'Di from-the-question']);
  expect(JSON.stringify([done, await api.call('GET', `/runs?batchId=${batch.id}`)])).not.toContain('from-the');
});
