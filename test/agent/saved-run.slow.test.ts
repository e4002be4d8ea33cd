import { afterAll, beforeAll, expect, test } from 'vitest';
import { call, couldNot, done, type GeminiRequest, startGemini, together } from '../stand-ins/gemini.ts';
import { type Product, startProduct } from '../support/product.ts';
import { startSite } from '../support/site.ts';

const [gemini, site] = await Promise.all([startGemini(), startSite()]);
let product: Product;

beforeAll(async () => void (product = await startProduct(gemini.settings)));
afterAll(async () => {
  await product.stop();
  await Promise.all([gemini.close(), site.stop()]);
});

const click = (element: string) => (request: GeminiRequest) => call('browser_click', { target: request.ref(element) });
const field = (request: GeminiRequest, name: string, value: string) => {
  return { name, type: 'textbox', target: request.ref(`textbox "${name}"`), value };
};

test('a run with detours becomes a routine after its session has ended, and is checked at replay', async () => {
  const { api } = product;
  site.route('/help', '<h1>Help</h1>');
  site.route('/orders', (_, response) => response.end('{"ok":true}'));
  site.route(
    '/shop',
    `<a href="/help">Help</a> <button onclick="menu.hidden = !menu.hidden">Account</button>
    <ul id="menu" hidden><li>Sign out</ul>
    <form onsubmit="event.preventDefault(); fetch('/orders', { method: 'POST', body: item.value + ' ' + pin.value }).then(() => said.innerText = 'Order placed')">
      <label>Item <input id="item"></label> <label>Password <input id="pin" type="password"></label> <button>Order</button>
    </form><p role="status" id="said"></p>`,
  );
  const { id: sessionId } = await api.startSession();
  const opening = await api.say(sessionId, `Go to ${site.url('/shop')}`);
  gemini.script([couldNot('No.'), done('Nothing to do.')]);
  const unfit = [opening, await api.say(sessionId, 'Can you fly?'), await api.say(sessionId, 'Are you there?')];
  const refusals = await Promise.all(
    unfit.map(async ({ id }) => (await api.fetch('POST', `/runs/${id}/routine`)).json()),
  );
  expect(refusals).toMatchObject(
    [/took no part/, /is failed/, /did nothing/].map((reason) => ({
      status: 409,
      detail: expect.stringMatching(reason),
    })),
  );
  expect(unfit.filter(({ savable }) => savable)).toEqual([]);

  await api.call('PATCH', '/me/preferences', { askBeforeRiskyActions: false });
  gemini.script([
    click('link "Help"'),
    call('browser_navigate_back'),
    (request) => together(click('button "Account"')(request), click('button "Account"')(request)),
    call('browser_click', { target: 'e999' }),
    (request) => call('browser_type', { target: request.ref('textbox "Item"'), text: 'pears' }),
    (request) =>
      call('browser_fill_form', { fields: [field(request, 'Item', 'plums'), field(request, 'Password', 'hunter2')] }),
    click('button "Order"'),
    done('Ordered.', 'Order placed'),
  ]);
  const run = await api.say(sessionId, 'Buy plums using the password hunter2');
  expect(run).toMatchObject({ status: 'succeeded', via: 'agent', savable: true });
  await api.call('DELETE', `/sessions/${sessionId}`);

  const save = () => api.fetch('POST', `/runs/${run.id}/routine`, { tags: ['shop'] }, { 'idempotency-key': 'once' });
  const response = await save();
  const routine: any = await response.json();
  expect(response.status).toBe(201);
  expect(await (await save()).json()).toEqual(routine);
  expect(JSON.stringify(routine)).not.toContain('hunter2');
  expect(routine).toMatchObject({
    description: 'Buy plums using the password {password}',
    tags: ['shop'],
    parameters: [
      { name: 'item', example: 'plums', required: true },
      { name: 'password', secret: true },
    ],
    steps: [
      { action: { type: 'navigate', url: site.url('/shop') } },
      { action: { type: 'type', value: 'plums' } },
      { action: { type: 'type', value: '' } },
      { action: { type: 'click' }, effects: [{ url: site.url('/orders') }, { text: 'Order placed' }] },
    ],
  });
  for (const { frameId } of routine.steps) expect((await api.fetch('GET', `/frames/${frameId}`)).status).toBe(200);

  const { id: next } = await api.startSession();
  expect(await api.say(next, 'Buy figs using the password s3same99')).toMatchObject({
    status: 'succeeded',
    via: 'routine',
    usage: { modelCalls: 0 },
  });
  expect(site.requestsTo('/orders').map(({ body }) => body)).toEqual(['plums hunter2', 'figs s3same99']);
  site.route('/orders', (_, response) => response.end('{"ok":false}'));
  expect((await api.say(next, 'Buy kiwis using the password s3same99')).message).toContain('ok: false');
  expect(gemini.faults).toEqual([]);
});
