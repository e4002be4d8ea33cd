import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import type { Run, Session } from '@watch-and-learn/contracts';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { done, startGemini } from './stand-ins/gemini.ts';
import { type Api, type Product, startProduct } from './support/product.ts';
import { startSite } from './support/site.ts';

const gemini = await startGemini();
const site = await startSite({ '/a': '<title>A</title><button>Press</button>' });
const spare = createServer().listen(0, '127.0.0.1');
await once(spare, 'listening');
const metricsPort = (spare.address() as { port: number }).port;
spare.close();

let product: Product;
let api: Api;
let session: Session;

beforeAll(async () => {
  product = await startProduct({
    ...gemini.settings,
    WL_LOG_LEVEL: 'info',
    WL_METRICS_PORT: String(metricsPort),
    WL_MAX_SESSIONS_PER_USER: '1',
    WL_MODEL_TOKENS_PER_DAY: '2000',
    WL_MAX_MESSAGE_CHARACTERS: '300',
    WL_MAX_UPLOAD_BYTES: '2048',
    WL_MAX_SOCKET_FRAME_BYTES: '2048',
    WL_MAX_RECORDED_STEPS: '2',
  });
  api = product.api;
  session = await api.startSession();
});
afterAll(() => Promise.all([product.stop(), site.stop(), gemini.close()]));

const problemOf = async (response: Promise<Response>) => (await response).json();
const frameStatus = async (id?: string) => (await api.fetch('GET', `/frames/${encodeURIComponent(id!)}`)).status;
const open = () => api.say(session.id, `Go to ${site.url('/a')}`);
async function historyOf({ id }: Session) {
  const history = await api.watchEvents(id);
  await history.closed;
  return history.events;
}
function inStore(sql: string, ...values: string[]) {
  using db = new DatabaseSync(join(product.dataDir, 'store.sqlite'), { timeout: 5000 });
  return db.prepare(sql).all(...values);
}

test("a burst cannot pass one user's limit of sessions", async () => {
  const bob = await api.addUser('bob@example.com');
  const replies = await Promise.all([1, 2, 3].map(() => problemOf(bob.fetch('POST', '/sessions?wait=0'))));
  const refused = { status: 429, code: 'too_many_sessions', detail: expect.stringContaining('PER_USER') };
  expect(replies.filter(({ code }) => code)).toMatchObject([refused, refused]);
  await bob.endSession(replies.find(({ id }) => id).id);
});

test('a message, a body or a socket frame past its size is refused by name', async () => {
  const send = (text: string) => problemOf(api.fetch('POST', `/sessions/${session.id}/messages`, { text }));
  expect(await send('x'.repeat(301))).toMatchObject({ status: 400, detail: expect.stringContaining('300 characters') });
  expect(await send('x'.repeat(3000))).toMatchObject({ status: 413, detail: expect.stringContaining('2048 bytes') });
  const socket = api.socket(`/sessions/${session.id}/stream`);
  await once(socket, 'open');
  socket.send(Buffer.alloc(2049));
  expect((await once(socket, 'close'))[0]).toBe(1009);
});

test("past a day's tokens the model is not asked, deleting runs frees none, and commands still work", async () => {
  gemini.script([done('One.'), done('Two.')]);
  for (const message of ['One.', 'Two.']) {
    const run = await api.say(session.id, 'What is on the screen?');
    expect(run.message).toBe(message);
    await api.call('DELETE', `/runs/${run.id}`);
  }
  expect(await api.say(session.id, 'What is on the screen now?')).toMatchObject({
    status: 'failed',
    error: { code: 'model_allowance_spent', message: expect.stringContaining('2,000') },
  });
  expect(gemini.requests).toHaveLength(2);
  expect((await open()).status).toBe('succeeded');
});

test('a recording past its limit of steps says so', async () => {
  await api.call('POST', `/sessions/${session.id}/recording`);
  await api.say(session.id, `Go to ${site.url('/a')} then click Press then go to ${site.url('/a?2')}`);
  const saving = api.fetch('POST', `/sessions/${session.id}/recording/save`, { description: 'Press it' });
  expect(await problemOf(saving)).toMatchObject({ code: 'too_large', detail: expect.stringContaining('at most 2') });
  await api.call('DELETE', `/sessions/${session.id}/recording`);
});

test('deleting a run erases its pictures and its words, once it has ended', async () => {
  const other = await open();
  const run = await api.say(session.id, `Go to ${site.url('/a?forget-me')}`);
  await open();
  expect(await frameStatus(run.steps[0]!.frameId)).toBe(200);
  await api.call('DELETE', `/runs/${run.id}`);
  expect(await frameStatus(run.steps[0]!.frameId)).toBe(404);
  expect((await api.fetch('GET', `/runs/${run.id}`)).status).toBe(404);
  expect(inStore("SELECT id FROM events WHERE doc LIKE '%forget-me%' AND doc ->> 'type' != 'session.updated'")).toEqual(
    [],
  );
  expect((await api.fetch('GET', `/runs/${other.id}`)).status).toBe(200);

  site.route('/held', () => undefined);
  const running = await api.send(session.id, `Go to ${site.url('/held')}`);
  expect(await problemOf(api.fetch('DELETE', `/runs/${running.id}`))).toMatchObject({ code: 'run_not_over' });
  await api.call('POST', `/runs/${running.id}/stop`);
});

test('logs carry request, session and run ids, and none of the words', async () => {
  const text = `Go to ${site.url('/a?private-words')}`;
  const reply = await api.fetch('POST', `/sessions/${session.id}/messages`, { text }, { 'x-request-id': 'from-proxy' });
  expect(reply.headers.get('x-request-id')).toBe('from-proxy');
  const run = await api.settled((await reply.json()) as Run);
  const lines = () =>
    product
      .output()
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  await expect
    .poll(lines)
    .toEqual(
      expect.arrayContaining([
        expect.objectContaining({ requestId: 'from-proxy', sessionId: session.id, status: 202 }),
        expect.objectContaining({ runId: run.id, sessionId: session.id, status: 'succeeded' }),
      ]),
    );
  expect(product.output()).not.toContain('private-words');
});

test('metrics are on a port of their own, which pages cannot reach', async () => {
  const metricsUrl = `http://127.0.0.1:${metricsPort}/metrics`;
  const metrics = await (await fetch(metricsUrl)).text();
  for (const line of [
    /^wl_session_start_seconds_count [12]$/m,
    /^wl_sessions_live 1$/m,
    /^wl_pool_browsers 0$/m,
    /^wl_runs_ended_total\{status="succeeded",via="agent"\} 2$/m,
    /^wl_model_tokens_total\{direction="input"\} 2000$/m,
  ]) {
    expect(metrics).toMatch(line);
  }
  expect((await fetch(`${product.url}/metrics`)).status).toBe(404);
  expect(await api.say(session.id, `Go to ${metricsUrl}`)).toMatchObject({ error: { code: 'navigation_failed' } });
});

test('a crash during teaching ends the recording clearly, and keeps what was saved', async () => {
  await api.call('POST', `/sessions/${session.id}/recording`);
  await open();
  const routine = await api.call('POST', `/sessions/${session.id}/recording/save`, { description: 'Open the page' });
  const { id: recordingId } = await api.call('POST', `/sessions/${session.id}/recording`);
  await open();
  const watching = await api.watchEvents(session.id);
  const taught = expect.objectContaining({ type: 'recording.step', recordingId });
  await expect.poll(() => watching.events).toContainEqual(taught);

  await product.restart({}, 'SIGKILL');
  const events = await historyOf(session);
  expect(events).toContainEqual(taught);
  expect(events.at(-1)).toMatchObject({ type: 'recording.ended', recordingId, interrupted: true });
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_event, index) => index + 1));
  expect(await api.call('GET', `/sessions/${session.id}`)).toMatchObject({ status: 'failed', reason: 'BrowserLost' });
  expect((await api.call('GET', '/routines')).items).toMatchObject([{ id: routine.id }]);
});

test('an old session loses its pictures and later its history; a routine keeps its own', async () => {
  const [routine] = (await api.call('GET', '/routines')).items;
  const [run] = (await api.call('GET', '/runs')).items as Run[];
  async function restartDaysAfterEnd(days: number) {
    const endedAt = new Date(Date.now() - days * 86_400_000).toISOString();
    inStore("UPDATE sessions SET doc = json_set(doc, '$.endedAt', ?) WHERE doc ->> 'name' = ?", endedAt, session.id);
    await product.restart();
  }
  expect(await frameStatus(run!.steps[0]!.frameId)).toBe(200);

  await restartDaysAfterEnd(91);
  await expect.poll(() => inStore('SELECT DISTINCT parent FROM frames')).toEqual([{ parent: routine.id }]);
  expect(await api.call('GET', `/runs/${run!.id}`)).toEqual(run);

  await restartDaysAfterEnd(366);
  await expect.poll(async () => (await api.fetch('GET', `/sessions/${session.id}`)).status).toBe(404);
  expect((await api.call('GET', '/runs')).items).toEqual([]);
  expect(inStore('SELECT id FROM events WHERE doc LIKE ?', `%${session.id}%`)).toEqual([]);
  expect(inStore('SELECT id FROM sessions')).toHaveLength(1);

  expect(await frameStatus(routine.steps[0].frameId)).toBe(200);
  await api.call('DELETE', `/routines/${routine.id}`);
  expect(inStore('SELECT id FROM frames')).toEqual([]);
});

test('watching puts off the idle limit, but not the greatest age', async () => {
  await product.restart({ WL_IDLE_SECONDS: '1', WL_LIFETIME_SECONDS: '25', WL_MAX_SESSIONS_PER_USER: '2' });
  const watched = await api.call<Session>('POST', '/sessions?wait=0');
  api.socket(`/sessions/${watched.id}/stream`);
  const idle = await api.call<Session>('POST', '/sessions?wait=0');
  const reasonOf = async ({ id }: Session) => (await api.call<Session>('GET', `/sessions/${id}`)).reason;
  expect(await vi.waitUntil(() => reasonOf(idle), { timeout: 60_000, interval: 250 })).toBe('Idle');
  expect(await vi.waitUntil(() => reasonOf(watched), { timeout: 60_000, interval: 250 })).toBe('LifetimeOver');
});
