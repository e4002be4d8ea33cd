import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { closeCodes, type Run, type Session } from '@watch-and-learn/contracts';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { type Api, type Product, startProduct } from './support/product.ts';
import { type Site, startSite } from './support/site.ts';
import { connectVnc } from './support/vnc-client.ts';

let product: Product;
let api: Api;
let site: Site;
let session: Session;

beforeAll(async () => {
  site = await startSite({
    '/form':
      '<title>Form</title><form action="/sent"><label>Name <input name="name"></label><button>Send</button></form>',
    '/sent': '<title>Sent</title><h1>Thank you</h1>',
  });
  product = await startProduct({ WL_MAX_SESSIONS: '2' });
  api = product.api;
  session = await api.startSession();
});
afterAll(() => Promise.all([product.stop(), site.stop()]));

const takeControl = () => connectVnc(api.socketUrl(`/sessions/${session.id}/vnc`), api.headers);
const readRun = (run: Run) => api.call<Run>('GET', `/runs/${run.id}`);

/** Starts a run whose first step stays in flight until `release`. */
async function heldRun(path: string, then: string) {
  const held: ServerResponse[] = [];
  site.route(path, (_request, response) => void held.push(response));
  const run = await api.send(session.id, `Go to ${site.url(path)} then ${then}`);
  const response = await vi.waitUntil(() => held[0], { timeout: 20_000 });
  return { run, release: () => response.writeHead(302, { location: '/form' }).end() };
}

describe('watching', () => {
  test('the stream starts with a JPEG of the whole screen, and frames are kept for a while', async () => {
    const stream = api.socket(`/sessions/${session.id}/stream`);
    const [jpeg] = await once(stream, 'message');
    stream.close();
    expect(await sharp(jpeg).metadata()).toMatchObject({ format: 'jpeg', width: 1280, height: 800 });

    const frame = await api.fetch('GET', `/sessions/${session.id}/frame?ago=0`);
    expect(frame.headers.get('content-type')).toBe('image/jpeg');
    expect(Date.parse(frame.headers.get('x-captured-at')!)).toBeLessThanOrEqual(Date.now());
    expect((await api.fetch('GET', `/sessions/${session.id}/frame?ago=3600000`)).status).toBe(404);
  });

  test('events are numbered without gaps, and a reconnect misses none', async () => {
    const first = await api.watchEvents(session.id);
    await vi.waitUntil(() => first.events.length > 0);
    first.close();
    await first.closed;
    const run = await api.say(session.id, `Go to ${site.url('/form')}`);
    expect(run).toMatchObject({ status: 'succeeded', via: 'command', usage: { modelCalls: 0 } });

    const second = await api.watchEvents(session.id, first.events.length);
    await expect
      .poll(() => second.events)
      .toContainEqual(expect.objectContaining({ role: 'assistant', text: run.message }));
    second.close();
    const all = [...first.events, ...second.events];
    expect(all.map(({ seq }) => seq)).toEqual(all.map((_event, index) => index + 1));
    expect(all.flatMap((event) => (event.type === 'run.step' ? [event.step.status] : []))).toEqual(['running', 'done']);
    expect((await api.fetch('GET', `/frames/${encodeURIComponent(run.steps[0]!.frameId!)}`)).status).toBe(200);
  });

  test("a page cannot reach the product's own port", async () => {
    expect(await api.say(session.id, `Go to ${product.url}/healthz`)).toMatchObject({
      status: 'failed',
      error: { code: 'navigation_failed' },
    });
  });
});

describe('the controls', () => {
  test('taking them pauses a run after the action in flight, and only resuming gives them back', async () => {
    const { run, release } = await heldRun('/pause', 'click Send');
    const connecting = takeControl();
    await expect.poll(async () => (await api.call('GET', `/sessions/${session.id}`)).controller).toBe('person');
    release();
    const first = await connecting;
    const paused = await api.settled(run);
    expect(paused).toMatchObject({ status: 'waiting', waitingFor: { reason: 'control' }, steps: [{ status: 'done' }] });

    await first.click(await site.pointOf('/form', 'input'));
    await first.type('Zoë 日本');
    await expect.poll(() => site.evaluate('/form', 'document.forms[0].elements.name.value')).toBe('Zoë 日本');
    await first.close();
    const second = await takeControl();
    const third = await takeControl();
    expect(await second.closed).toBe(closeCodes.controlsTakenElsewhere);
    expect([(await readRun(run)).status, site.requestsTo('/sent')]).toEqual(['waiting', []]);

    expect(await api.resume(run)).toMatchObject({ status: 'succeeded' });
    expect(await third.closed).toBe(closeCodes.controlsTakenBack);
    expect((await site.received('/sent')).query).toEqual({ name: 'Zoë 日本' });
  });

  test('a new message takes them back', async () => {
    const vnc = await takeControl();
    expect(await api.say(session.id, `Go to ${site.url('/form')}`)).toMatchObject({ status: 'succeeded' });
    expect(await vnc.closed).toBe(closeCodes.controlsTakenBack);
  });
});

describe('a run', () => {
  test('stops without waiting for its action, and leaves the session usable', async () => {
    const sent = site.requestsTo('/sent').length;
    const { run } = await heldRun('/never', 'click Send');
    expect(await api.call('POST', `/runs/${run.id}/stop`)).toMatchObject({ status: 'stopped' });
    expect((await api.fetch('POST', `/runs/${run.id}/resume`)).status).toBe(409);
    const next = await api.say(session.id, `Go to ${site.url('/form')}`);
    expect(next).toMatchObject({ status: 'succeeded' });
    expect(next.id).not.toBe(run.id);
    expect(await readRun(run)).toMatchObject({ status: 'stopped', steps: [{ status: 'unknown' }] });
    expect(site.requestsTo('/sent')).toHaveLength(sent);
  });

  test('is steered by a message, and a repeated request is not a second message', async () => {
    const sent = site.requestsTo('/sent').length;
    const { run, release } = await heldRun('/steer', "type 'Ann' into Name");
    const send = () =>
      api.fetch('POST', `/sessions/${session.id}/messages`, { text: 'Click Send' }, { 'idempotency-key': 'k' });
    expect([await (await send()).json(), await (await send()).json()]).toMatchObject([{ id: run.id }, { id: run.id }]);
    release();
    expect(await api.settled(run)).toMatchObject({ status: 'succeeded', steps: { length: 3 } });
    expect((await site.received('/sent', sent)).query).toEqual({ name: 'Ann' });
  });

  test('is one run when two messages come at the same moment', async () => {
    const held: ServerResponse[] = [];
    site.route('/both', (_request, response) => void held.push(response));
    const text = `Go to ${site.url('/both')}`;
    const [one, other] = await Promise.all([api.send(session.id, text), api.send(session.id, text)]);
    expect(one.id).toBe(other.id);
    await api.call('POST', `/runs/${one.id}/stop`);
    const { items } = await api.call('GET', `/runs?sessionId=${session.id}`);
    expect(items.filter((run: Run) => run.text === text)).toHaveLength(1);
  });
});

describe('the end of a session', () => {
  test('past the limit a session is refused, until one is deleted', async () => {
    const replies = await Promise.all([api.fetch('POST', '/sessions?wait=0'), api.fetch('POST', '/sessions?wait=0')]);
    const [made, refused] = (await Promise.all(
      replies.sort((a, b) => a.status - b.status).map((reply) => reply.json()),
    )) as any[];
    expect([made.status, refused.code]).toEqual(['starting', 'too_many_sessions']);

    const run = await api.send(made.id, 'Scroll down');
    const watcher = await api.watchEvents(made.id);
    await api.endSession(made.id);
    expect(await watcher.closed).toBe(closeCodes.sessionEnded);
    expect(watcher.events.at(-1)).toMatchObject({ session: { status: 'ended', reason: 'Deleted' } });
    expect(await readRun(run)).toMatchObject({ status: 'stopped' });
    expect((await api.fetch('POST', `/sessions/${made.id}/messages`, { text: 'Scroll down' })).status).toBe(409);

    const page = await api.call('GET', '/sessions?limit=1');
    const rest = await api.call('GET', `/sessions?cursor=${page.next}`);
    expect([page.items[0].id, rest.items[0].id, rest.next]).toEqual([made.id, session.id, null]);
  });

  test('a lost browser fails its session and its run, with the outcome unknown', async () => {
    const stream = api.socket(`/sessions/${session.id}/stream`);
    const streamClosed = once(stream, 'close');
    const { run } = await heldRun('/lost', 'click Send');
    const browsers = () => readFileSync(`/proc/${product.pid}/task/${product.pid}/children`, 'utf8').trim().split(' ');
    await expect.poll(browsers).toHaveLength(1);
    process.kill(Number(browsers()[0]), 'SIGKILL');

    expect(await api.settled(run)).toMatchObject({
      status: 'failed',
      error: { code: 'browser_lost' },
      steps: [{ status: 'unknown' }],
    });
    expect(await api.call('GET', `/sessions/${session.id}`)).toMatchObject({ status: 'failed', reason: 'BrowserLost' });
    expect((await streamClosed)[0]).toBe(closeCodes.sessionEnded);
    expect(site.requestsTo('/lost')).toHaveLength(1);
  });

  test.each([
    ['SIGKILL', { status: 'failed', reason: 'BrowserLost' }],
    ['SIGTERM', { status: 'ended', reason: 'ServiceStopped' }],
  ] as const)('after %s and a restart no run is left running', async (signal, ending) => {
    session = await api.startSession();
    await api.call('POST', `/sessions/${session.id}/recording`);
    await api.say(session.id, `Go to ${site.url('/form')}`);
    const routine = await api.call('POST', `/sessions/${session.id}/recording/save`, { description: 'Show the form' });
    const { run } = await heldRun(`/${signal}`, 'click Send');
    await product.restart({}, signal);
    expect(await readRun(run)).toMatchObject({
      status: 'failed',
      error: { code: 'browser_lost' },
      steps: [{ status: 'unknown' }],
    });
    expect(await api.call('GET', `/sessions/${session.id}`)).toMatchObject(ending);
    expect(await api.call('GET', `/routines/${routine.id}`)).toMatchObject({ description: 'Show the form' });
  });

  test('a browser that cannot start says why', async () => {
    await product.restart({ WL_CHROMIUM_PATH: '/bin/false' });
    expect(await api.call('POST', '/sessions')).toMatchObject({
      status: 'failed',
      reason: 'BrowserFailedToStart',
      detail: expect.stringContaining('/bin/false'),
    });
  });
});
