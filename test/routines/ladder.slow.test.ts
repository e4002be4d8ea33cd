import type { Routine, Run } from '@watch-and-learn/contracts';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { call, couldNot, type GeminiRequest, startGemini } from '../stand-ins/gemini.ts';
import { type Product, startProduct } from '../support/product.ts';
import { Design } from './harness/design.ts';
import { fixture, type Page, type Visit } from './harness/fixture.ts';
import type { Person } from './harness/person.ts';
import { Pupil } from './harness/pupil.ts';
import type { Task } from './harness/task.ts';

const redirect = ({ response }: Visit, location: string) => void response.writeHead(303, { location }).end();
const is = ({ design }: Visit, variant: string) => design.variant?.split(', ').includes(variant);

/** A sign-in that expires is good for reading once, and for writing only when it has been renewed. */
const signedIn =
  (page: Page): Page =>
  (visit) => {
    const needed = visit.method === 'POST' ? 2 : 1;
    return is(visit, 'expires') && (visit.state.signIns ?? 0) < needed ? redirect(visit, '/login') : page(visit);
  };

function rowActions(visit: Visit, name: string) {
  if (!is(visit, 'menu')) return `<a id="bill-${name}" href="/bill?to=${name}">Invoice</a>`;
  return `<details><summary>More</summary><a href="/new?to=${name}">Raise a bill</a>
    <button onclick="save({ deleted: '${name}' })">Delete</button></details>`;
}

const billPage: Page = (visit) => `<h1>Billing</h1>
  <form method="post" action="/issue">
    <input type="hidden" name="to" value="${visit.query.to}">
    ${visit.design.field('amount', ['Amount'])}
    ${is(visit, 'captcha') ? '<label><input type="checkbox" id="human" name="human"> I am not a robot</label>' : ''}
    ${is(visit, 'renamed') ? '<div id="file" style="cursor: pointer" onclick="this.closest(\'form\').submit()">File it</div>' : '<button id="issue">Issue</button>'}
  </form>`;

const billing: Task = {
  name: 'billing',
  start: fixture({
    '/': signedIn((visit) => {
      const rows = ['Ann', 'Anna', 'Bob', 'Carl'].map((name) => [name, rowActions(visit, name)]);
      return `<h1>Customers</h1>${visit.design.table(['Customer', 'Actions'], rows)}`;
    }),
    '/bill': billPage,
    '/new': (visit) => redirect(visit, `/bill?to=${visit.query.to}`),
    '/issue': signedIn((visit) => {
      visit.save({ to: visit.form.to, amount: visit.form.amount });
      return redirect(visit, '/issued');
    }),
    '/issued': () => '<h1>Billing</h1><p role="status">The invoice was saved.</p>',
    '/login': (visit) => {
      if (visit.method === 'POST')
        return ((visit.state.signIns = (visit.state.signIns ?? 0) + 1), redirect(visit, '/welcome'));
      return `<h1>Sign in</h1><form method="post">
        ${visit.design.field('password', ['Password'], 'type="password"')}<button id="go">Sign in</button></form>`;
    },
    '/welcome': () => '<h1>Good morning</h1>',
  }),
  values: { to: 'Bob', amount: '120' },
  wording: ({ to, amount }) => `Invoice ${to} for ${amount}`,
  async teach(person, { to, amount }) {
    await person.click(`#bill-${to}`);
    await person.fill('#amount', amount);
    await person.click('#issue');
  },
  expected: (values) => [values],
  trials: [],
};

const gemini = await startGemini();
let product: Product;
let pupil: Pupil;
let routine: Routine;

async function run(variant: string, text: string) {
  await pupil.prepare(new Design({ variant }));
  return pupil.say(text);
}

async function byHand(waiting: Run, work: (person: Person) => Promise<unknown>) {
  expect(waiting).toMatchObject({ status: 'waiting', waitingFor: { reason: 'help' } });
  const person = await pupil.person();
  await work(person);
  return product.api.resume(waiting);
}

const refAfter = ({ page }: GeminiRequest, row: string, sought: string) =>
  new RegExp(`cell "${row}"[^]*?${sought}[^\\n]*?\\[ref=(\\w+)\\]`).exec(page)![1];
const repairers = ({ steps }: Run) => steps.flatMap(({ repairedBy }) => repairedBy ?? []);
const stored = () => product.api.call<Routine>('GET', `/routines/${routine.id}`);

beforeAll(async () => {
  product = await startProduct(gemini.settings);
  pupil = await Pupil.start(product.api, billing);
  routine = await pupil.learn();
});
afterAll(async () => {
  await pupil?.[Symbol.asyncDispose]();
  await Promise.all([product.stop(), gemini.close()]);
});
afterEach(() => expect(gemini.faults).toEqual([]));

describe('with no model call', () => {
  beforeAll(() => gemini.script([]));

  test('after a sign-in the run finds its way back, but a write that met one waits for the person', async () => {
    const waiting = await run('expires', 'Invoice Carl for 75');
    expect(waiting.message).toContain('asks you to sign in');
    const signIn = async (person: Person) => {
      await person.fill('#password', 'Quince-7731');
      await person.click('#go');
    };
    const bounced = await byHand(waiting, signIn);
    expect(bounced.message).toMatch(/Issue.*asks you to sign in/);
    const asked = await byHand(bounced, signIn);
    expect(asked).toMatchObject({ status: 'waiting', message: expect.stringContaining('may have taken effect') });
    expect((await product.api.resume(asked)).status).toBe('waiting');
    expect(await pupil.stage.changes()).toEqual([]);

    expect(await product.api.resume(asked, 'try again')).toMatchObject({ status: 'succeeded' });
    expect(await pupil.stage.changes()).toEqual([{ to: 'Carl', amount: '75' }]);
    expect((await stored()).version).toBe(1);
  });

  test('a CAPTCHA in the form is left to the person before anything is sent', async () => {
    const waiting = await run('captcha', 'Invoice Ann for 30');
    expect(waiting.message).toContain('CAPTCHA');
    const ended = await byHand(waiting, (person) => person.click('#human'));
    expect(ended).toMatchObject({ status: 'succeeded', usage: { modelCalls: 0 } });
    expect(await pupil.stage.changes()).toEqual([{ to: 'Ann', amount: '30' }]);
    expect((await stored()).version).toBe(1);
  });
});

test('the model is kept from another row and from Delete, and its repair serves other values', async () => {
  gemini.script([
    (request) => call('reveal', { target: refAfter(request, 'Ann', '"More"') }),
    (request) => call('use_element', { target: refAfter(request, 'Ann', 'button "Delete"') }),
    (request) => call('use_element', { target: refAfter(request, 'Anna', '"More"') }),
    (request) => call('use_element', { target: refAfter(request, 'Ann', 'link "Raise a bill"') }),
  ]);
  const repaired = await run('menu', 'Invoice Ann for 40');
  expect(repaired).toMatchObject({ status: 'succeeded', usage: { modelCalls: 4 }, newVersion: { version: 2 } });
  expect(repaired.message).toContain('version 2');
  expect(repairers(repaired)).toEqual(['model']);
  expect(await pupil.stage.changes()).toEqual([{ to: 'Ann', amount: '40' }]);
  expect(gemini.requests[0]!.images).toHaveLength(2);
  expect(gemini.requests[3]!.text).toMatch(/it would delete[^]*not in the row/);

  expect(await run('menu', 'Invoice Carl for 55')).toMatchObject({ status: 'succeeded', usage: { modelCalls: 0 } });
  expect(await pupil.stage.changes()).toEqual([{ to: 'Carl', amount: '55' }]);
});

test('the person repairs a write of a routine that the agent called, which it cannot then call again', async () => {
  const invoice = ({ tools }: GeminiRequest) => {
    const [to, amount] = routine.parameters.map(({ name }) => name);
    return call(tools.find(({ name }) => name.startsWith('routine_'))!.name, { [to!]: 'Anna', [amount!]: '90' });
  };
  gemini.script([invoice, call('give_up', { reason: 'No such button.' }), invoice, couldNot('Once is enough.')]);
  const waiting = await run('menu, renamed', 'Anna owes us 90, see to it');
  expect(waiting.message).toContain('No such button.');
  const ended = await byHand(waiting, (person) => person.click('#file'));
  expect(repairers(ended)).toEqual(['person']);
  expect(ended.newVersion).toEqual({ routineId: routine.id, version: 3 });
  expect(gemini.requests[3]!.results[0]!.response.error).toContain('has been run already');
  expect(await pupil.stage.changes()).toEqual([{ to: 'Anna', amount: '90' }]);

  expect(await run('menu, renamed', 'Invoice Bob for 65')).toMatchObject({
    status: 'succeeded',
    usage: { modelCalls: 0 },
  });
  expect(await pupil.stage.changes()).toEqual([{ to: 'Bob', amount: '65' }]);
});

test('a row that is not there goes to the person, and not to the model', async () => {
  gemini.script([]);
  const waiting = await run('menu', 'Invoice An for 10');
  expect(waiting).toMatchObject({ status: 'waiting', usage: { modelCalls: 0 } });
  await product.api.call('POST', `/runs/${waiting.id}/stop`);
});
