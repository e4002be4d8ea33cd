import type { Session } from '@watch-and-learn/contracts';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { type Api, type Product, startProduct } from './support/product.ts';
import { type Site, startSite } from './support/site.ts';

const form = `<form action="/joined"><label>Name <input name="name"></label>
  <label>Password <input name="password" type="password"></label><button>Join</button></form>`;
const gate = '<a href="/open">Accept cookies</a>';

let product: Product;
let api: Api;
let site: Site;
let session: Session;
let routineId: string;
const say = (text: string) => api.say(session.id, text);
const joined = () => site.requestsTo('/joined').map(({ query }) => query);

beforeAll(async () => {
  site = await startSite({
    '/club': form,
    '/open': form,
    '/joined': '<h1>Welcome</h1>',
    '/two': '<button>Go</button><button>Go</button>',
  });
  product = await startProduct();
  api = product.api;
  session = await api.startSession();
  await say(`Go to ${site.url('/club')}`);
  await api.call('POST', `/sessions/${session.id}/recording`);
  await say("Type 'Ann' into Name, then type 'first-secret' into the password field, then click Join");
  routineId = (
    await api.call('POST', `/sessions/${session.id}/recording/save`, { description: 'Sign Ann up for the club' })
  ).id;
});
beforeEach(() => void (site.requests.length = 0));
afterAll(() => Promise.all([product.stop(), site.stop()]));

test('while a run waits for a password, a corrected request is not taken for it', async () => {
  const mistaken = await say('Sign Bbo up for the club');
  expect(mistaken).toMatchObject({ status: 'waiting', waitingFor: { reason: 'value', secret: true } });
  const corrected = await say('Sign Bob up for the club');
  expect(await api.settled(mistaken)).toMatchObject({ status: 'stopped' });
  expect(await say('continue')).toMatchObject({ id: corrected.id, status: 'waiting' });
  expect(await say('second-secret')).toMatchObject({ id: corrected.id, status: 'succeeded' });
  expect(joined()).toEqual([{ name: 'Bob', password: 'second-secret' }]);
});

test('a command that clears the way leaves the halted routine waiting, not done', async () => {
  site.route('/club', gate);
  const run = await api.call('POST', `/routines/${routineId}/runs`, {
    sessionId: session.id,
    arguments: { name: 'Cleo', password: 'third-secret' },
  });
  expect(await api.settled(run)).toMatchObject({ status: 'waiting', waitingFor: { reason: 'help' } });
  expect(
    (await api.fetch('POST', `/routines/${routineId}/runs`, { sessionId: session.id, arguments: { name: 'Dan' } }))
      .status,
  ).toBe(409);
  expect(await say('Click Accept cookies')).toMatchObject({ id: run.id, status: 'waiting' });
  expect(joined()).toEqual([]);
  expect(await api.resume(run)).toMatchObject({ status: 'succeeded' });
  expect(joined()).toEqual([{ name: 'Cleo', password: 'third-secret' }]);
});

test('a question that is passed over ends its run', async () => {
  const asked = await say(`Go to ${site.url('/two')} and click Go`);
  expect(asked).toMatchObject({ status: 'waiting' });
  expect(await say('Scroll down')).toMatchObject({ status: 'succeeded', text: 'Scroll down' });
  expect(await api.settled(asked)).toMatchObject({ status: 'stopped' });
});

test('a known secret in a message that fits nothing is not kept', async () => {
  const run = await say('Was first-secret a good choice?');
  expect(run).toMatchObject({ status: 'failed', error: { code: 'no_model' }, text: 'Was [secret] a good choice?' });
  const watcher = await api.watchEvents(session.id);
  await api.endSession(session.id);
  await watcher.closed;
  expect(JSON.stringify(watcher.events)).not.toMatch(/(first|second|third)-secret/);
});
