import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { leaseMilliseconds } from '../../services/agent/src/bus/lease.ts';
import { temporaryFolder } from '../cli/command.ts';
import { type Api, type Product, startProduct } from '../support/product.ts';
import { hasPrograms } from '../support/programs.ts';
import { type Mongo, type RedisServer, startMongo, startRedis } from '../support/servers.ts';
import { startSite } from '../support/site.ts';

const problem = async (response: Promise<Response>) => [
  (await response).status,
  ((await (await response).json()) as any).code,
];

/** A run of three steps, held in its second: the site has the payment, and has not answered yet. */
async function runUpToPayment(api: Api, sessionId: string) {
  const payments: ServerResponse[] = [];
  const site = await startSite({
    '/cart': '<form method="post" action="/pay"><button>Pay</button></form>',
    '/pay': (_request, response) => void payments.push(response),
    '/paid': '<form method="post" action="/pay"><button>Pay</button></form><a href="/receipt">Receipt</a>',
    '/receipt': '<title>Receipt</title>',
  });
  onTestFinished(site.stop);
  const run = await api.send(sessionId, `Go to ${site.url('/cart')} and click Pay, then click Receipt`);
  const payment = await vi.waitUntil(() => payments[0], { timeout: 60_000 });
  return {
    run,
    async answerPayment() {
      payment.writeHead(303, { location: '/paid' }).end();
      await site.received('/paid');
    },
    async expectOnePaymentAndReceipt() {
      await expect.poll(async () => (await api.fetch('GET', `/runs/${run.id}`)).status).toBe(200);
      const done = { status: 'done' };
      expect(await api.settled(run)).toMatchObject({ status: 'succeeded', steps: [done, done, done] });
      expect(['/cart', '/pay', '/receipt'].map((path) => site.requestsTo(path).length)).toEqual([1, 1, 1]);
    },
  };
}

describe.runIf(hasPrograms('MongoDB and Redis going away', 'mongod', 'redis-server'))('for longer than a lease', () => {
  let mongo: Mongo, redis: RedisServer, product: Product, sessionId: string;
  const outlastLease = () => sleep(leaseMilliseconds + 1000);

  beforeAll(async () => {
    [mongo, redis] = await Promise.all([startMongo(), startRedis()]);
    product = await startProduct({ MONGODB_URI: mongo.newDatabase(), REDIS_URL: redis.url, WL_LOG_LEVEL: 'silent' });
    sessionId = (await product.api.startSession()).id;
  });
  afterAll(async () => {
    await product?.stop();
    await Promise.all([mongo.remove(), redis.remove()]);
  });

  test('MongoDB is away in the middle of a payment', async () => {
    const { api, url } = product;
    const signedIn = await fetch(product.signInLink, { redirect: 'manual' });
    const cookie = signedIn.headers.getSetCookie()[0].split(';')[0];
    const withCookie = () => fetch(`${url}/api/v1/me`, { headers: { cookie } });
    const { run, answerPayment, expectOnePaymentAndReceipt } = await runUpToPayment(api, sessionId);
    await mongo.stop();
    const away = outlastLease();
    await answerPayment();

    for (const response of [api.fetch('GET', `/runs/${run.id}`), api.fetch('POST', '/sessions'), withCookie()]) {
      expect(await problem(response)).toEqual([503, 'unavailable']);
    }
    expect([(await fetch(`${url}/healthz`)).status, (await fetch(`${url}/readyz`)).status]).toEqual([200, 503]);
    await away;
    await mongo.start();
    await expectOnePaymentAndReceipt();
    expect((await withCookie()).status).toBe(200);
  });

  test('Redis is away in the middle of a payment, and comes back empty', async () => {
    const { api } = product;
    const { run, answerPayment, expectOnePaymentAndReceipt } = await runUpToPayment(api, sessionId);
    await redis.stop();
    const away = outlastLease();

    expect(await problem(api.fetch('POST', '/sessions'))).toEqual([503, 'unavailable']);
    expect((await api.fetch('GET', `/sessions/${sessionId}/frame`)).status).toBe(200);
    await away;
    await answerPayment();
    await expect.poll(async () => (await api.call('GET', `/runs/${run.id}`)).steps[1].status).toBe('done');
    expect(await api.call('GET', `/runs/${run.id}`)).toMatchObject({ status: 'running', steps: { length: 2 } });
    await redis.start();
    await expectOnePaymentAndReceipt();
  });
});

test('the disk fills in the middle of a payment', async () => {
  const product = await startProduct({ WL_LOG_LEVEL: 'silent' });
  onTestFinished(product.stop);
  // The kernel then refuses the service's writes to files, as a used-up quota does. Unlike a mount, it needs no root.
  const limitFiles = (bytes: string) => execFileSync('prlimit', [`--pid=${product.pid}`, `--fsize=${bytes}:`]);
  const { api } = product;
  const ann = await api.addUser('ann@example.com');
  const { id } = await api.startSession();
  const { run, answerPayment, expectOnePaymentAndReceipt } = await runUpToPayment(api, id);
  limitFiles('0');
  await answerPayment();

  expect(await problem(api.fetch('POST', `/sessions/${id}/messages`, { text: 'Scroll down' }))).toEqual([
    507,
    'storage_full',
  ]);
  expect(await problem(api.fetch('POST', '/users', { email: 'bob@example.com' }))).toEqual([507, 'storage_full']);
  expect(await api.call('GET', `/runs/${run.id}`)).toMatchObject({ status: 'running', steps: { length: 2 } });
  expect(await ann.call('GET', '/me')).toMatchObject({ email: 'ann@example.com' });

  limitFiles('unlimited');
  await expectOnePaymentAndReceipt();
  await api.addUser('bob@example.com');
  await product.restart();
  expect((await api.call('GET', '/users')).items).toHaveLength(3);
  expect((await api.call('GET', '/runs')).items).toMatchObject([{ id: run.id, status: 'succeeded' }]);
});

test('Ctrl-C stops a service that is still waiting for its database', async () => {
  const hangsUp = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(hangsUp, 'listening');
  onTestFinished(() => void hangsUp.close());
  const MONGODB_URI = `mongodb://127.0.0.1:${(hangsUp.address() as AddressInfo).port}`;
  const service = spawn(process.execPath, ['services/agent/dist/main.js'], {
    env: { MONGODB_URI, WL_DATA_DIR: temporaryFolder() },
  });
  onTestFinished(() => void service.kill('SIGKILL'));
  expect(String(await once(service.stdout, 'data'))).toContain('Waiting for MongoDB');
  service.kill('SIGINT');
  await expect.poll(() => service.exitCode).toBe(0);
});
