import type { Routine, Run } from '@watch-and-learn/contracts';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { type Product, startProduct } from '../support/product.ts';
import { type Site, startSite } from '../support/site.ts';
import { connectVnc } from '../support/vnc-client.ts';

const customers = ['Anna', 'Ann', 'Bob Ray', 'Zoë'];
const customerList = `<table><tr><th>Customer<th>Action</tr>${customers
  .map((name, id) => `<tr><td>${name}<td><a id="c${id}" href="/customers/${id}/order">New order</a></tr>`)
  .join('')}</table>`;

const orderForm = (id: number) => `<form action="/orders?customer=${id}" method="post">
  <p><label>Item <input name="item"></label>
  <p><label>Note <input name="note"></label>
  <p><label>Shipping <select name="shipping"><option>Post<option>Courier<option>Pickup</select></label>
  <p><label><input type="checkbox" name="gift"> Wrap as a gift</label>
  <p><label>Password <input type="password" name="password"></label>
  <p><button>Place order</button>
</form>`;

let site: Site;
let product: Product;
let sessionId: string;
let routine: Routine;

const takeControl = () => connectVnc(product.api.socketUrl(`/sessions/${sessionId}/vnc`), product.api.headers);
const orders = () =>
  site.requestsTo('/orders').map(({ query, body }) => ({ ...query, ...Object.fromEntries(new URLSearchParams(body)) }));
const runWith = async (given: object) =>
  product.api.settled(
    await product.api.call<Run>('POST', `/routines/${routine.id}/runs`, { arguments: given, sessionId }),
  );

function expectDone(run: Run) {
  expect(run, JSON.stringify(run.error ?? run.waitingFor)).toMatchObject({
    status: 'succeeded',
    via: 'routine',
    usage: { modelCalls: 0 },
  });
}

beforeAll(async () => {
  site = await startSite({
    '/': '<a href="/customers">Customers</a>',
    '/customers': customerList,
    ...Object.fromEntries(customers.map((_, id) => [`/customers/${id}/order`, orderForm(id)])),
    '/orders': ({ body }) =>
      new URLSearchParams(body).get('item') === 'Moon'
        ? '<p role="alert">Error: out of stock</p>'
        : '<p role="status">Order saved</p>',
  });
  product = await startProduct();
  sessionId = (await product.api.startSession()).id;

  await product.api.say(sessionId, `Go to ${site.url()}`);
  await product.api.call('POST', `/sessions/${sessionId}/recording`);
  const vnc = await takeControl();
  await vnc.click(await site.pointOf('/', 'a'));
  await vnc.click(await site.pointOf('/customers', '#c1'));
  const form = '/customers/1/order';
  await vnc.click(await site.pointOf(form, '[name=item]'));
  await vnc.type('Green tea\tRing twice\tC');
  await vnc.click(await site.pointOf(form, '[name=gift]'));
  await vnc.click(await site.pointOf(form, '[name=password]'));
  await vnc.type('taught-s3cret\n');
  await site.pointOf('/orders', 'p');
  routine = await product.api.call('POST', `/sessions/${sessionId}/recording/save`, {
    description: 'Order green tea for Ann by courier using taught-s3cret',
  });
  await vnc.close();
});

beforeEach(() => void site.requests.splice(0));

afterAll(async () => {
  await product.stop();
  await site.stop();
});

it('finds the parameters, and keeps no password', () => {
  expect(routine.description).toBe('Order green tea for Ann by courier using {password}');
  expect(routine.parameters.map(({ name, required, example }) => [name, required, example])).toEqual([
    ['customer', true, 'Ann'],
    ['item', true, 'Green tea'],
    ['note', false, 'Ring twice'],
    ['shipping', true, 'Courier'],
    ['password', true, undefined],
  ]);
  expect(JSON.stringify(routine)).not.toContain('s3cret');
});

it('runs from chat with new values', async () => {
  const run = await product.api.say(
    sessionId,
    'Please order salt and pepper, fine for bob ray by pickup using "new s3cret".',
  );
  expectDone(run);
  expect(orders()).toEqual([
    {
      customer: '2',
      item: 'salt and pepper, fine',
      note: 'Ring twice',
      shipping: 'Pickup',
      gift: 'on',
      password: 'new s3cret',
    },
  ]);
  expect(run.message).toContain('Reused as taught: note “Ring twice”');
  expect(JSON.stringify(run)).not.toContain('s3cret');
});

it('runs from the API, and asks for a missing password', async () => {
  const waiting = await runWith({ customer: 'Zoë', item: '日本茶 €5', note: '', shipping: 'Post' });
  expect(waiting.waitingFor).toMatchObject({ reason: 'value', parameter: 'password', secret: true });
  const run = await product.api.resume(waiting, 'asked-s3cret');
  expectDone(run);
  expect(orders()).toEqual([
    { customer: '3', item: '日本茶 €5', note: '', shipping: 'Post', gift: 'on', password: 'asked-s3cret' },
  ]);
  expect(JSON.stringify(run)).not.toContain('s3cret');
});

it('refuses arguments that it does not take', async () => {
  const response = await product.api.fetch('POST', `/routines/${routine.id}/runs`, {
    arguments: { colour: 'red' },
    sessionId,
  });
  expect(await response.json()).toMatchObject({
    code: 'invalid_arguments',
    detail: expect.stringMatching(/colour.*customer, item, shipping/),
  });
});

describe('when a step does not work', () => {
  const given = { customer: 'Anna', item: 'Tea', shipping: 'Post', password: 'other-s3cret' };

  it('halts at a near match, and goes past it only on the person’s word', async () => {
    const halted = await runWith({ ...given, customer: 'Bob' });
    expect(halted).toMatchObject({
      status: 'waiting',
      waitingFor: { reason: 'help', message: expect.stringContaining('Bob') },
    });
    expect(site.requests.map(({ path }) => path)).toEqual(['/', '/customers']);

    const vnc = await takeControl();
    await vnc.click(await site.pointOf('/customers', '#c2'));
    await site.pointOf('/customers/2/order', 'button');
    expect((await product.api.resume(halted)).status).toBe('waiting');
    const run = await product.api.say(sessionId, 'skip');
    expect(run).toMatchObject({ status: 'failed', error: { code: 'not_checked' } });
    expect(run.message).toContain('on your word');
    expect(orders()).toMatchObject([{ customer: '2', item: 'Tea' }]);
  });

  it('fails when the site refuses, and does not send the order again', async () => {
    expect(await runWith({ ...given, item: 'Moon' })).toMatchObject({
      status: 'failed',
      error: { code: 'effect_missing' },
    });
    expect(orders()).toHaveLength(1);
  });
});
