import { randomUUID } from 'node:crypto';
import { type StoredRun, WebhookEvent, webhookLimits } from '@watch-and-learn/contracts';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { MemoryBus } from '../../services/agent/src/bus/memory-bus.ts';
import { Keyring } from '../../services/agent/src/secrets/keyring.ts';
import { openSqliteStore } from '../../services/agent/src/store/sqlite-store.ts';
import { Endpoints } from '../../services/agent/src/webhooks/endpoints.ts';
import { startReceiver, startWithoutBrowsers } from './support.ts';

const site = await startWithoutBrowsers(openSqliteStore(':memory:'));
const other = await site.addReplica();
const { store, services } = site;
afterEach(async () => {
  vi.restoreAllMocks();
  await store.webhooks.remove({});
});
afterAll(() => site.stop());

const sendAt = (now: number) =>
  Promise.all([services, other].map(({ webhooks }) => webhooks.deliveries.sendDue(() => now)));

async function setUp(statuses: number[] = [], fields: object = {}) {
  const { id: ownerId, api } = await site.addUser();
  const receiver = await startReceiver(statuses);
  const webhook = await api.call('POST', '/webhooks', { url: receiver.url, ...fields });
  const path = `/webhooks/${webhook.id}`;

  async function addRun(more: Partial<StoredRun> = {}) {
    const { id: sessionKey, name: sessionId } = await site.addSession(ownerId);
    const id = randomUUID();
    await store.runs.insert({
      ...{ id, ownerId, sessionId, sessionKey, ownsSession: false, status: 'running', via: 'routine' },
      ...{ text: 'Greet Bo', message: '', createdAt: new Date().toISOString(), steps: [], outputs: {} },
      ...{ usage: { modelCalls: 0, inputTokens: 0, outputTokens: 0 } },
      ...{ epoch: 0, tasks: [], inbox: [], replies: [], startSeq: 0, handSeq: 0, ...more },
    });
    return (change: Partial<StoredRun>) => services.runRecords.update(id, () => change);
  }
  const deliveries = async () => (await api.call('GET', `${path}/deliveries`)).items;
  return {
    ...{ ownerId, api, receiver, webhook, path, addRun, deliveries },
    events: () => receiver.events(webhook.secret).map((event) => WebhookEvent.parse(event) as any),
    /** Once its first attempt is over. */
    async finishRun() {
      await (
        await addRun()
      )({ status: 'succeeded' });
      await expect.poll(async () => (await deliveries())[0]?.responseStatus).toBeDefined();
    },
  };
}

test('a test event is signed with the secret, which is shown once and stored sealed', async () => {
  const { api, webhook, path, receiver, events } = await setUp();
  expect(await api.call('POST', `${path}/test`)).toMatchObject({ status: 'delivered', responseStatus: 204 });
  expect(events()).toMatchObject([{ type: 'webhook.test', data: { id: webhook.id } }]);
  expect(() => receiver.events(`whsec_${btoa('another secret')}`)).toThrow('No matching signature');
  const kept = [
    await api.call('GET', path),
    await store.webhooks.get(webhook.id),
    await store.audit.find({ where: {} }),
  ];
  expect(JSON.stringify(kept)).not.toContain(webhook.secret.slice(6, 40));
});

test('a run that waits and then finishes is reported twice, without secrets', async () => {
  const { api, addRun, events, receiver } = await setUp();
  await api.call('POST', '/secrets', { name: 'password', origin: 'https://example.com', value: 'hunter2hunter2' });
  const change = await addRun();
  await change({ status: 'waiting', waitingFor: { reason: 'help', message: 'Please sign in.' } });
  await expect.poll(events).toMatchObject([{ type: 'run.waiting', data: { waitingFor: { reason: 'help' } } }]);
  await change({ status: 'succeeded', waitingFor: undefined, outputs: { total: '42', note: 'It is hunter2hunter2' } });
  await expect
    .poll(() => events()[1])
    .toMatchObject({ type: 'run.finished', data: { status: 'succeeded', outputs: { total: '42' } } });
  expect(receiver.requests[1]!.body).not.toMatch(/hunter2|ownerId|sessionKey/);
});

test("a batch's row is reported only if it waits, and only the chosen events are sent", async () => {
  const all = await setUp();
  const row = await all.addRun({ batchId: 'a-batch' });
  await row({ status: 'waiting' });
  await expect.poll(all.events).toHaveLength(1);
  await row({ status: 'succeeded' });
  const few = await setUp([], { events: ['run.waiting'] });
  await (
    await few.addRun()
  )({ status: 'failed' });
  await services.webhooks.reportMarked();
  expect(await all.deliveries()).toMatchObject([{ type: 'run.waiting' }]);
  expect(await few.deliveries()).toEqual([]);
});

test('a batch that comes to rest is reported', async () => {
  const { api, ownerId, events } = await setUp();
  const routine = await site.addRoutine(ownerId, 'Greet {name}');
  const batch = await api.call('POST', `/routines/${routine.id}/batches`, { rows: [{ name: 'Bo' }] });
  await api.call('POST', `/batches/${batch.id}/stop`);
  await site.endSessions();
  await expect
    .poll(() => services.webhooks.reportMarked().then(events))
    .toMatchObject([{ type: 'batch.at_rest', data: { id: batch.id, total: 1 } }]);
});

test('news that a failing replica did not store is sent by the others, once', async () => {
  const { addRun, events, deliveries } = await setUp();
  const add = vi.spyOn(services.webhooks.deliveries, 'add').mockRejectedValueOnce(new Error('Gone.'));
  await (
    await addRun()
  )({ status: 'succeeded', outputs: { page: 'x'.repeat(webhookLimits.outputCharacters) } });
  expect(add).toHaveBeenCalledOnce();
  await expect
    .poll(() => Promise.all([services, other].map(({ webhooks }) => webhooks.reportMarked())).then(deliveries))
    .toMatchObject([{ status: 'delivered', attempts: 1 }]);
  expect(events()).toMatchObject([{ data: { outputsLeftOut: true } }]);
});

test('a failed delivery is tried again ever later, by one replica, under one id; no redirect is followed', async () => {
  const { receiver, finishRun, deliveries, events } = await setUp([500, 307, 503]);
  await finishRun();
  const waits = [];
  for (let attempts = 1; attempts <= 3; attempts++) {
    const [{ nextAttemptAt, lastAttemptAt }] = await deliveries();
    waits.push(Date.parse(nextAttemptAt) - Date.parse(lastAttemptAt));
    await sendAt(Date.parse(nextAttemptAt) - 1);
    expect(receiver.requests).toHaveLength(attempts);
    await sendAt(Date.parse(nextAttemptAt));
  }
  const [delivery] = await deliveries();
  expect(delivery).toMatchObject({ status: 'delivered', attempts: 4 });
  expect(waits.slice(1)).toEqual([60_000, 300_000]);
  expect(events()).toHaveLength(4);
  expect(new Set(receiver.requests.map(({ url, headers }) => `${url} ${headers['webhook-id']}`))).toEqual(
    new Set([`/hook ${delivery.id}`]),
  );
});

test('it is given up in the end, and erased after a week', async () => {
  const { finishRun, deliveries } = await setUp(Array(20).fill(500));
  await finishRun();
  for (let day = 1; day <= 10; day++) await sendAt(Date.now() + day * 86_400_000);
  expect(await deliveries()).toMatchObject([{ status: 'failed', attempts: 9, error: 'It answered 500.' }]);
  await services.webhooks.deliveries.eraseOld(Date.now() + 8 * 86_400_000);
  expect(await deliveries()).toEqual([]);
});

test('an attempt whose replica failed before noting the answer is made again', async () => {
  const { receiver, finishRun, deliveries } = await setUp([500]);
  await finishRun();
  const update = store.deliveries.update.bind(store.deliveries);
  vi.spyOn(store.deliveries, 'update').mockImplementationOnce(update).mockRejectedValueOnce(new Error('Gone.'));
  await expect(other.webhooks.deliveries.sendDue(() => Date.now() + 10_000)).rejects.toThrow('Gone.');
  await sendAt(Date.now() + 120_000);
  expect(await deliveries()).toMatchObject([{ status: 'delivered', attempts: 3 }]);
  expect(new Set(receiver.requests.map(({ headers }) => headers['webhook-id'])).size).toBe(1);
});

test('an endpoint that answers 410 is turned off', async () => {
  const { api, path, finishRun } = await setUp([410]);
  await finishRun();
  expect(await api.call('GET', path)).toMatchObject({ enabled: false, latest: { status: 'failed', attempts: 1 } });
});

test('the address is checked when it is added, and again at each delivery', async () => {
  const { api, receiver, webhook, ownerId } = await setUp();
  const refusal = async (url: string) => (await (await api.fetch('POST', '/webhooks', { url })).json()).detail;
  expect(await refusal(`${site.url}/healthz`)).toContain('own services');
  expect(await refusal(`http://ann:secret@127.0.0.1:${receiver.port}/`)).toContain('user name or password');
  expect(await refusal('http://nowhere.invalid/')).toContain('could not be resolved');
  expect(await refusal('ftp://nowhere.invalid/')).toContain('http or https');

  const { deliveries, endpoints } = (await site.addReplica({ WL_PUBLIC_URL: 'https://watch.example.com' })).webhooks;
  expect((await deliveries.test(await endpoints.owned(ownerId, webhook.id))).error).toContain('private address');
  expect(receiver.requests).toEqual([]);
});

test('there are limits on endpoints and on tests', async () => {
  const { api, path, receiver } = await setUp();
  for (let n = 1; n < webhookLimits.perUser; n++) await api.call('POST', '/webhooks', { url: receiver.url });
  expect(await (await api.fetch('POST', '/webhooks', { url: receiver.url })).json()).toMatchObject({
    code: 'too_many_webhooks',
  });
  for (let n = 0; n < webhookLimits.testsPerMinute; n++) await api.call('POST', `${path}/test`);
  expect((await api.fetch('POST', `${path}/test`)).status).toBe(429);
});

test('its secret moves to a new encryption key, and is locked without its key', async () => {
  const { api, path, ownerId, webhook } = await setUp();
  const withKeys = (...keys: string[]) => new Endpoints(store, new MemoryBus(), new Keyring(keys), undefined as never);
  await withKeys('n'.repeat(32), 'k'.repeat(32)).reseal();
  const renewed = withKeys('n'.repeat(32));
  expect(`whsec_${renewed.signingKey(await renewed.owned(ownerId, webhook.id)).toString('base64')}`).toBe(
    webhook.secret,
  );
  expect((await api.call('GET', path)).locked).toBe(true);
  expect((await api.call('POST', `${path}/test`)).error).toContain('WL_ENCRYPTION_KEYS');
});

test('the API reference describes what is posted', async () => {
  expect((await site.admin.call('GET', '/openapi.json')).components.schemas).toHaveProperty('WebhookEvent');
});
