import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import * as replies from '../stand-ins/gemini.ts';
import { type Api, type Product, startProduct } from '../support/product.ts';
import { connectVnc } from '../support/vnc-client.ts';
import { startShop } from './shop.ts';

const { call, couldNot, done, together } = replies;
const gemini = await replies.startGemini();
const shop = await startShop();
let product: Product;
let api: Api;
let sessionId: string;

beforeAll(async () => {
  product = await startProduct(gemini.settings);
  api = product.api;
  sessionId = (await api.startSession()).id;
});
afterAll(async () => {
  await product.stop();
  await gemini.close();
  shop.close();
});
beforeEach(() => void (shop.posts.length = 0));
afterEach(() => expect(gemini.faults).toEqual([]));

const say = (text: string) => api.say(sessionId, text);
const open = async (path: string) => expect((await say(`Go to ${shop.url}${path}`)).status).toBe('succeeded');
const type = (request: replies.GeminiRequest, field: string, text: string) =>
  call('browser_type', { target: request.ref(`textbox "${field}"`), text });
const click = (request: replies.GeminiRequest, button: string) =>
  call('browser_click', { target: request.ref(`button "${button}`) });
const takeControls = () => connectVnc(api.socketUrl(`/sessions/${sessionId}/vnc`), api.headers);

/** A reply that the model is still working on until `release`. */
function held(reply: (request: replies.GeminiRequest) => replies.Reply) {
  const [asked, released] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const scripted: replies.Scripted = async (request) => {
    asked.resolve();
    await released.promise;
    return reply(request);
  };
  return { scripted, asked: asked.promise, release: released.resolve };
}

test('answers a question from the page, and remembers the conversation', async () => {
  await open('/');
  gemini.script([({ page }) => ({ text: `It closes at ${/Open until (\S+)/.exec(page)?.[1]}.` }), done('Yes.')]);
  expect(await say('When does the shop close?')).toMatchObject({
    status: 'succeeded',
    via: 'agent',
    message: 'It closes at 19:30.',
    steps: [],
    usage: { modelCalls: 1, inputTokens: 1000, outputTokens: 25, model: 'gemini-3.8-flash-001' },
  });
  expect(gemini.requests[0]!.images).toHaveLength(1);
  expect(gemini.requests[0]!.text.match(/When does the shop close/g)).toHaveLength(1);

  expect(await say('Is that after seven?')).toMatchObject({ status: 'succeeded', message: 'Yes.' });
  expect(gemini.requests[1]!.text).toMatch(
    /When does the shop close\?.*You replied: It closes at 19:30.*Is that after/s,
  );
});

test('acts in plain steps, hides the password, and must see the result before it finishes', async () => {
  await open('/sign-in');
  gemini.script([
    (request) =>
      together(
        type(request, 'User', 'ann'),
        type(request, 'Password', 'hunter2'),
        click(request, 'Sign in'),
        done('Blind.'),
      ),
    done('Signed in.'),
  ]);
  const run = await say('Get me in as ann');
  expect(run).toMatchObject({ status: 'succeeded', message: 'Signed in.' });
  expect(shop.posts).toEqual([{ path: '/session', user: 'ann', password: 'hunter2' }]);
  expect(run.steps).toMatchObject([
    { summary: 'Type “ann” into “User”', status: 'done', frameId: expect.any(String) },
    { summary: 'Type into “Password”', status: 'done' },
    { summary: 'Click “Sign in”', status: 'done' },
  ]);
  expect(JSON.stringify(run)).not.toContain('hunter2');
  expect(gemini.requests[1]!.page).toContain('Thank you');
  expect(gemini.requests[1]!.text).not.toContain('textbox "User" [');
});

test('asks for help, and is told what the person did by hand, then and in later runs', async () => {
  await open('/');
  gemini.script([
    call('ask_person', { question: 'Please enter the item.' }),
    (request) => click(request, 'Order'),
    done('Ordered.'),
  ]);
  const run = await say('Buy the usual');
  expect(run).toMatchObject({ status: 'waiting', waitingFor: { reason: 'help', message: 'Please enter the item.' } });

  const vnc = await takeControls();
  await vnc.type('quince');
  expect(await api.resume(run, 'There you are')).toMatchObject({ status: 'succeeded', message: 'Ordered.' });
  expect(gemini.requests[1]!.latest).toMatch(/by hand.*Type “quince” into Item.*<person-\w+>\nThere you are/s);
  expect(shop.posts).toEqual([{ path: '/order', item: 'quince' }]);

  gemini.script([done('Quince.')]);
  await say('What did I write there?');
  expect(gemini.requests[0]!.text).toContain('The person, by hand: Type “quince” into Item');
});

test('a takeover abandons the model call, and the model looks again afterwards', async () => {
  await open('/');
  gemini.script(['hang', done('You did it.')]);
  const run = await api.send(sessionId, 'Buy some fruit');
  await expect.poll(() => gemini.requests).toHaveLength(1);
  const vnc = await takeControls();
  expect(await api.settled(run)).toMatchObject({ status: 'waiting', waitingFor: { reason: 'control' } });
  await vnc.type('figs');

  expect((await api.resume(run)).status).toBe('succeeded');
  expect(gemini.requests[1]!.page).toMatch(/textbox "Item".*figs/);
});

test('a message during the run reaches the model before its pending calls are made', async () => {
  await open('/');
  const order = (item: string) => (request: replies.GeminiRequest) =>
    together(type(request, 'Item', item), click(request, 'Order'));
  const first = held(order('apples'));
  gemini.script([first.scripted, order('pears'), done('Pears it is.')]);
  const run = await api.send(sessionId, 'Buy apples');
  await first.asked;
  expect((await api.send(sessionId, 'No, pears!')).id).toBe(run.id);
  first.release();

  expect(await api.settled(run)).toMatchObject({ status: 'succeeded', message: 'Pears it is.' });
  expect(shop.posts).toEqual([{ path: '/order', item: 'pears' }]);
  expect(gemini.requests[1]!.latest).toMatch(/<person-\w+>\nNo, pears!.*Skipped.*Skipped/s);
});

test('Stop cuts off a hanging model call', async () => {
  gemini.script(['hang']);
  const run = await api.send(sessionId, 'Think about it');
  await expect.poll(() => gemini.requests).toHaveLength(1);
  await api.call('POST', `/runs/${run.id}/stop`);
  expect((await api.settled(run)).status).toBe('stopped');
  await expect.poll(() => gemini.requests[0]!.hungUp.aborted).toBe(true);
});

test('outlasts a rate limit and an overload', async () => {
  gemini.script([replies.rateLimited('0.1s'), replies.overloaded, done('Here.')]);
  expect(await say('Are you there?')).toMatchObject({ status: 'succeeded', usage: { modelCalls: 1 } });
});

test.each([
  ['a spent daily quota', replies.dailyQuotaSpent, 'model_quota_spent', 'daily quota', 0],
  ['a wrong key', replies.wrongKey, 'model_key_rejected', 'GEMINI_API_KEY', 0],
  ['empty replies', replies.empty, 'model_no_answer', 'empty', 3],
  ['a blocked request', replies.blocked, 'model_refused', 'blocked', 1],
  ['giving up', couldNot('They sell no boats.'), 'task_not_done', 'They sell no boats.', 1],
])('%s fails the run with a clear message', async (_, reply, code, says, modelCalls) => {
  gemini.script([], reply);
  expect(await say('Buy a boat')).toMatchObject({
    status: 'failed',
    error: { code },
    message: expect.stringContaining(says),
    usage: { modelCalls },
  });
});

test('a stale reference skips the rest of the turn and gets a fresh look', async () => {
  await open('/offer');
  const first = held((request) => together(click(request, 'Take it'), call('browser_navigate', { url: shop.url })));
  gemini.script([first.scripted, (request) => click(request, 'Take it'), done('Taken.')]);
  const run = await api.send(sessionId, 'Take the offer');
  await first.asked;
  shop.redraw();
  await expect.poll(() => shop.posts).toEqual([{ path: '/redrawn' }]);
  first.release();

  expect(await api.settled(run)).toMatchObject({
    status: 'succeeded',
    steps: [{ status: 'failed', error: { code: 'stale_reference' } }, { status: 'done' }],
  });
  expect(gemini.requests[1]!.latest).toMatch(/no longer on the page.*Skipped/s);
  await expect.poll(() => shop.posts).toEqual([{ path: '/redrawn' }, { path: '/taken' }]);
});

test('a success claimed after a failed action is not believed', async () => {
  gemini.script([call('browser_click', { target: 'e9999' })], done('Ordered.', 'Order placed'));
  expect(await say('Buy plums')).toMatchObject({ status: 'failed', error: { code: 'task_not_done' } });
});

test('wrong calls are explained to the model, and the fourth in a row ends the run', async () => {
  gemini.script([
    call('browser_evaluate', { function: '() => 1' }),
    call('browser_click', {}),
    call('finish', { outcome: 'maybe' }),
    call('browser_click', { target: 'e9999' }),
  ]);
  expect(await say('Buy plums')).toMatchObject({ status: 'failed', error: { code: 'too_many_retries' } });
  const errors = gemini.requests.slice(1).map(({ results }) => results[0]!.response.error);
  expect(errors).toEqual(['no such tool', 'invalid_action', 'at outcome'].map((says) => expect.stringContaining(says)));
});

test('stops after 30 iterations, each with only the newest snapshot and screenshot', async () => {
  await open('/catalogue');
  gemini.script([], (request) => (gemini.requests.length % 9 ? call('browser_snapshot') : click(request, 'Turn page')));
  const run = await say('Leaf through it all');
  expect(run).toMatchObject({ status: 'failed', error: { code: 'too_many_iterations' }, usage: { modelCalls: 30 } });

  const [first, last] = [gemini.requests[0]!, gemini.requests[27]!];
  expect(last.page).toContain('Turn page 3');
  expect(last.text.match(/Article 149 /g)).toHaveLength(1);
  expect(gemini.requests.map(({ images }) => images.length)).toEqual(Array(30).fill(1));
  expect(last.bytes - first.bytes).toBeLessThan(27 * 600);
  expect(last.body.contents.slice(0, 50)).toEqual(gemini.requests[26]!.body.contents.slice(0, 50));
});
