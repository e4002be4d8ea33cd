import { generateKeyPairSync } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { fileURLToPath } from 'node:url';
import { Settings } from '@watch-and-learn/contracts';
import { pino } from 'pino';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Background } from '../services/agent/src/background.ts';
import { LocalHost } from '../services/agent/src/browsers/local-host.ts';
import { MemoryBus } from '../services/agent/src/bus/memory-bus.ts';
import { Keyring } from '../services/agent/src/secrets/keyring.ts';
import { createServices } from '../services/agent/src/services.ts';
import { openSqliteStore } from '../services/agent/src/store/sqlite-store.ts';
import { startSite } from './support/site.ts';

test('a run whose replica hangs during a payment is finished by another, and pays once', async () => {
  const payments: ServerResponse[] = [];
  const site = await startSite({
    '/cart': '<form method="post" action="/pay"><button>Pay</button></form>',
    '/pay': (_request, response) => void payments.push(response),
    '/paid': '<form method="post" action="/pay"><button>Pay</button></form><a href="/receipt">Receipt</a>',
    '/receipt': '<title>Receipt</title>',
  });
  const log = pino({ level: 'error' });
  const { privateKey, publicKey } = generateKeyPairSync('ed25519');
  const command = {
    entry: fileURLToPath(new URL('../services/browser/dist/main.js', import.meta.url)),
    settings: {
      WL_POD_PUBLIC_KEY: publicKey.export({ type: 'spki', format: 'der' }).toString('base64'),
      WL_POD_PRIVATE_NETWORKS: 'open',
      WL_CHROMIUM_PATH: process.env.WL_CHROMIUM_PATH,
    },
  };
  const store = openSqliteStore(':memory:');
  const shared = {
    store,
    host: new LocalHost(() => command, Settings.parse({ WL_WARM_BROWSERS: 0 }), log),
    signingKey: privateKey,
    keyring: new Keyring(['k'.repeat(32)]),
    secret: 'x'.repeat(32),
    adminToken: 'x',
  };
  const background = new Background(log);

  // The first replica's writes to runs can be held up. Each has a bus of its own, as after Redis lost the leases.
  const held = Promise.withResolvers<void>();
  let holding = false;
  const slowRuns = {
    insert: store.runs.insert.bind(store.runs),
    get: store.runs.get.bind(store.runs),
    find: store.runs.find.bind(store.runs),
    remove: store.runs.remove.bind(store.runs),
    update: async (...args: Parameters<typeof store.runs.update>) => (
      holding && (await held.promise),
      store.runs.update(...args)
    ),
  };
  const settings = Settings.parse({});
  const first = await createServices(
    settings,
    { ...shared, store: { ...store, runs: slowRuns }, bus: new MemoryBus() },
    background,
    log,
  );
  const second = await createServices(settings, { ...shared, bus: new MemoryBus() }, background, log);
  onTestFinished(async () => {
    held.resolve();
    await Promise.all([shared.host.close(), background.stop(), site.stop()]);
  });

  const session = await first.sessions.create(first.administrator);
  const run = await first.runs.send(session.id, `Go to ${site.url('/cart')} and click Pay, then click Receipt`);
  const payment = await vi.waitUntil(() => payments[0], { timeout: 60_000 });
  holding = true;
  payment.writeHead(303, { location: '/paid' }).end();

  await second.runs.reconcile(await second.sessionRecords.live());
  const finished = await second.runRecords.whenSettled(run, AbortSignal.timeout(30_000));
  expect(finished).toMatchObject({
    status: 'succeeded',
    steps: [{ status: 'done' }, { status: 'done' }, { status: 'done' }],
  });

  held.resolve();
  await background.stop();
  expect(await store.runs.get(run.id)).toEqual(finished);
  expect([site.requestsTo('/pay').length, site.requestsTo('/receipt').length]).toEqual([1, 1]);

  // As if a replica had died just after saving the end of a run.
  const finishedAt = new Date(Date.now() - 60_000).toISOString();
  await store.runs.insert({ ...finished, id: 'cut-short', finishedAt });
  await second.sessionRecords.update(session.id, () => ({ activeRunId: 'cut-short' }));
  await second.runs.reconcile(await second.sessionRecords.live());
  expect(await second.events.latest(session.id, ['message', 'run.updated'], 2)).toMatchObject([
    { role: 'assistant', runId: 'cut-short' },
    { run: { id: 'cut-short', status: 'succeeded' } },
  ]);
  expect((await second.sessionRecords.get(session.id)).activeRunId).toBeUndefined();
});
