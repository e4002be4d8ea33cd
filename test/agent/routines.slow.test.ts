import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from 'vitest';
import { call, done, type GeminiRequest, startGemini, together } from '../stand-ins/gemini.ts';
import { startVoyage, voyageDown } from '../stand-ins/voyage.ts';
import { type Api, type Product, startProduct } from '../support/product.ts';
import { startTiddlyWiki } from '../support/tiddlywiki.ts';
import { startShop } from './shop.ts';

const gemini = await startGemini();
const voyage = await startVoyage();
const shop = await startShop();
const folder = await mkdtemp(join(tmpdir(), 'wl-demo-'));
let product: Product;
let api: Api;
let sessionId: string;

const say = (text: string) => api.say(sessionId, text);
const routineTools = ({ tools }: GeminiRequest) => tools.filter(({ name }) => name.startsWith('routine_'));
const embedded = () =>
  voyage.requests.flatMap((request) =>
    request.route === 'embeddings' && request.input_type === 'document' ? request.input : [],
  );

async function teach(description: string, path: string, commands: string, user = api, session = sessionId) {
  await user.say(session, `Go to ${shop.url}${path}`);
  await user.call('POST', `/sessions/${session}/recording`);
  expect(await user.say(session, commands)).toMatchObject({ status: 'succeeded', via: 'command' });
  await user.call('POST', `/sessions/${session}/recording/save`, { description });
}

beforeAll(async () => {
  await mkdir(join(folder, 'demo'));
  const blank = { create: { width: 1536, height: 300, channels: 3, background: 'teal' } } as const;
  await sharp(blank).toFile(join(folder, 'demo', 'how.png'));
  product = await startProduct({ ...gemini.settings, ...voyage.settings, DEMO_ENABLED: 'true' }, { cwd: folder });
  api = product.api;
  sessionId = (await api.startSession()).id;
  await teach('Order apples from the shop', '/', 'Type "apples" into the item field and click the Order button');
  await teach(
    'Sign in as ann',
    '/sign-in',
    'Type "ann" into the user field and type "hunter2" into the password field and click the Sign in button',
  );
  await teach('Turn one page of the catalogue', '/catalogue', 'Click the Turn page button');
});
afterAll(async () => {
  await product.stop();
  await Promise.all([gemini.close(), voyage.close(), rm(folder, { recursive: true })]);
  shop.close();
});
afterEach(() => {
  shop.posts.length = 0;
  expect([...gemini.faults, ...voyage.faults]).toEqual([]);
});

test('with Voyage down, keywords find a new routine, and it is embedded later', async () => {
  voyage.script(() => voyageDown);
  await teach('Book vacation', '/', 'Type "June" into the item field');
  await expect.poll(embedded).toContainEqual(expect.stringContaining('Book vacation'));
  gemini.script([done('Yes.')]);
  expect((await say('Any vacations left?')).status).toBe('succeeded');
  // The places left go to the newest routines of the site that is open.
  expect(routineTools(gemini.requests[0]!).map(({ name }) => name)).toEqual([
    'routine_1_book_vacation',
    'routine_2_turn_one_page_of_the',
    'routine_3_sign_in_as_ann',
  ]);

  voyage.script();
  await teach('Pay tax', '/', 'Type "tax" into the item field');
  await expect.poll(embedded).toContainEqual(expect.stringContaining('Book vacation'));
  gemini.script([done('Yes.')]);
  await say('Any holiday left?');
  expect(routineTools(gemini.requests[0]!)[0]!.name).toBe('routine_1_book_vacation');
});

test('the model gets the demo images and three routines with steps and frames, and can call one', async () => {
  voyage.script();
  gemini.script([
    (request) => {
      const { name, parametersJsonSchema } = routineTools(request)[0]!;
      expect(parametersJsonSchema).toMatchObject({ properties: { item: { type: 'string' } }, required: ['item'] });
      return call(name, { item: 'plums' });
    },
    done('Ordered.'),
  ]);
  const run = await say('I want to purchase plums from some shop');
  expect(run).toMatchObject({ status: 'succeeded', via: 'agent', usage: { modelCalls: 2 } });
  expect(shop.posts).toEqual([{ path: '/order', item: 'plums' }]);
  expect(run.steps.map(({ summary }) => summary)).toContain('Type “plums” into Item');

  const [request] = gemini.requests;
  expect(voyage.requests).toMatchObject([{ input_type: 'query' }, { route: 'rerank', top_k: 3 }]);
  expect(routineTools(request!)).toHaveLength(3);
  expect(request!.text).toMatch(/\d\. Type “apples” into Item/);
  const [demo, ...rest] = await Promise.all(
    request!.images.map(async (image) => (await sharp(image).metadata()).width),
  );
  expect(demo).toBe(768);
  expect(rest.length).toBeGreaterThan(4);
  expect(new Set(rest.slice(0, -1))).toEqual(new Set([640]));
});

test('other words that the model resolved to a routine need no model next time', async () => {
  gemini.script([(request) => call(routineTools(request)[0]!.name, { item: 'figs' }), done('Ordered.')]);
  expect(await say('Purchase figs at the shop')).toMatchObject({ status: 'succeeded', via: 'agent' });
  const again = await say('Please purchase kiwis and limes at the shop.');
  expect(again).toMatchObject({ status: 'succeeded', via: 'routine', usage: { modelCalls: 0 } });
  expect(shop.posts.map(({ item }) => item)).toEqual(['figs', 'kiwis and limes']);
});

test("a routine's secret comes from the person, and never reaches the model", async () => {
  const signIn = (given: object) => (request: GeminiRequest) =>
    call(routineTools(request)[0]!.name, { user: 'bob', ...given });
  gemini.script([signIn({ password: 'a guess' }), signIn({}), done('Signed in.')]);
  const run = await say('bob would like to sign in as well');
  expect(run).toMatchObject({ status: 'waiting', waitingFor: { reason: 'value', secret: true } });
  expect(gemini.requests[1]!.results[0]!.response.error).toContain('arguments are wrong');

  expect((await api.resume(run, 'swordfish')).status).toBe('succeeded');
  expect(shop.posts).toEqual([{ path: '/session', user: 'bob', password: 'swordfish' }]);
  expect(JSON.stringify([gemini.requests.map(({ body }) => body), voyage.requests])).not.toMatch(/swordfish|hunter2/);
});

test('does a task on TiddlyWiki through the agent loop', async () => {
  const wiki = await startTiddlyWiki();
  onTestFinished(() => wiki.stop());
  voyage.script();
  gemini.script([
    call('browser_navigate', { url: wiki.url }),
    ({ ref }) => call('browser_click', { target: ref(/button "(Create a )?new tiddler/i) }),
    ({ ref }) =>
      together(
        call('browser_type', { target: ref(/textbox.*: New Tiddler/), text: 'Trip' }),
        call('browser_type', { target: ref('textbox "Type the text for this tiddler"'), text: 'pack the tent' }),
        call('browser_click', { target: ref(/button "(Confirm changes|ok")/) }),
      ),
    ({ ref }) => done(`Saved as ${ref('heading "Trip"') && 'Trip'}.`),
  ]);
  const run = await say(`In the wiki at ${wiki.url}, make a note Trip that says pack the tent`);
  expect(gemini.faults).toEqual([]);
  expect(run).toMatchObject({ status: 'succeeded', via: 'agent', usage: { modelCalls: 4 } });
  await expect.poll(() => wiki.note('Trip')).toBe('pack the tent');
  expect(voyage.requests.map(({ route }) => route)).toEqual(['embeddings', 'rerank']);
});

test("another user's routines are neither shown to the model nor reranked", async () => {
  const bob = await api.addUser('bob@example.com');
  const session = await bob.startSession();
  onTestFinished(() => bob.endSession(session.id));
  voyage.script();
  await teach('Ask for cheese', '/', 'Type "cheese" into the item field', bob, session.id);
  gemini.script([done('I know of no shop.')]);
  expect((await bob.say(session.id, 'Order plums from the shop')).via).toBe('agent');
  expect(routineTools(gemini.requests[0]!)).toMatchObject([{ name: 'routine_1_ask_for_cheese' }]);
  expect(gemini.requests[0]!.text).not.toContain('apples');
  expect(voyage.requests.at(-1)).toMatchObject({ documents: [expect.stringContaining('cheese')] });
});

test('with no model key, the reply offers the nearest routines and says how to add one', async () => {
  await product.restart({ GEMINI_API_KEY: '', VOYAGE_API_KEY: '' });
  sessionId = (await api.startSession()).id;
  expect(await say('Any vacations left?')).toMatchObject({
    status: 'failed',
    error: { code: 'no_model' },
    message: expect.stringMatching(/“Book vacation”.*GEMINI_API_KEY/),
    suggestions: [{ description: 'Book vacation' }],
    usage: { modelCalls: 0 },
  });
});
