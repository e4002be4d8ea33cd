import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { call, startGemini } from '../stand-ins/gemini.ts';
import { startJsonServer } from '../stand-ins/json-server.ts';
import { startVoyage } from '../stand-ins/voyage.ts';
import { hasPrograms } from '../support/programs.ts';
import { startMongo, startRedis } from '../support/servers.ts';
import { runJson, temporaryFolder } from './command.ts';

/** With a Chromium that ends at once. A real one is tried beside the service, in work.slow.test.ts. */
async function doctor(env: Record<string, string>) {
  const { code, json, output } = await runJson(['doctor'], {
    env: { WL_PORT: '0', WL_CHROMIUM_PATH: '/bin/false', ...env },
  });
  return { code, output, ...Object.fromEntries(json.checks.map((check) => [check.name, check])) };
}

const fault = (where: 'detail' | 'remedy', words: string) => ({
  status: 'fault',
  [where]: expect.stringContaining(words),
});

test('a wrong setting is named', async () => {
  expect(await doctor({ WL_PORT: 'eighty' })).toMatchObject({ code: 1, settings: fault('detail', 'WL_PORT') });
});

test('Gemini and Voyage get one request each', async () => {
  const [gemini, voyage] = await Promise.all([startGemini(), startVoyage()]);
  for (const { close } of [gemini, voyage]) onTestFinished(close);
  gemini.script([call('report', { word: 'ready' })]);

  expect(await doctor({ ...gemini.settings, ...voyage.settings })).toMatchObject({
    model: { status: 'ok' },
    voyage: { status: 'ok' },
    mongodb: { status: 'skipped' },
    service: { status: 'skipped' },
    browser: fault('remedy', 'WL_CHROMIUM_PATH'),
  });
  expect([gemini.requests.length, voyage.requests.length, gemini.faults]).toEqual([1, 1, []]);
});

test('each fault comes with its remedy, and no key is shown even if an endpoint repeats it', async () => {
  const endpoint = await startJsonServer(async ({ headers }) => ({
    status: 401,
    body: { error: { message: `Wrong key: ${headers.authorization}` } },
  }));
  onTestFinished(endpoint.close);
  const rude = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(rude, 'listening');
  onTestFinished(() => void rude.close());
  const { port } = rude.address();
  const file = join(temporaryFolder(), 'file');
  writeFileSync(file, '');

  const report = await doctor({
    ...{ OPENAI_BASE_URL: `${endpoint.url}/v1`, OPENAI_MODEL: 'local', OPENAI_API_KEY: 'sesame-for-the-model' },
    ...{ VOYAGE_BASE_URL: `${endpoint.url}/v1`, VOYAGE_API_KEY: 'sesame-for-voyage' },
    ...{ MONGODB_URI: `mongodb://ada:sesame@127.0.0.1:${port}`, REDIS_URL: `redis://ada:sesame@127.0.0.1:${port}` },
    ...{
      WL_PORT: String(port),
      WL_DATA_DIR: join(file, 'data'),
      WL_URL: `http://127.0.0.1:${port}`,
      WL_TOKEN: 'sesame',
    },
  });
  expect(report).toMatchObject({
    code: 1,
    data: fault('remedy', 'WL_DATA_DIR'),
    port: fault('remedy', 'WL_PORT'),
    service: fault('remedy', 'watch-and-learn start'),
    mongodb: fault('remedy', 'MONGODB_URI'),
    redis: fault('remedy', 'REDIS_URL'),
    model: fault('detail', 'OPENAI_API_KEY'),
    voyage: fault('remedy', 'VOYAGE_API_KEY'),
  });
  expect(report.output).not.toContain('sesame');
});

test.runIf(hasPrograms('The doctor with MongoDB and Redis', 'mongod', 'redis-server'))(
  'MongoDB and Redis answer',
  async () => {
    const [mongo, redis] = await Promise.all([startMongo(), startRedis()]);
    for (const { remove } of [mongo, redis]) onTestFinished(remove);
    expect(await doctor({ MONGODB_URI: mongo.newDatabase(), REDIS_URL: redis.url })).toMatchObject({
      mongodb: { status: 'ok' },
      redis: { status: 'ok' },
    });
  },
);
