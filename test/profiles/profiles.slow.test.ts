import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { startPageUrl, type Profile, type Run, type Session } from '@watch-and-learn/contracts';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startProduct, type Api, type Product } from '../support/product.ts';
import { signedInAs, signedOut, startSites, type Sites } from './sites.ts';

const [firstKey, secondKey] = ['a', 'b'].map((letter) => letter.repeat(44));
let product: Product;
let api: Api;
let sites: Sites;
/** Opens a page. The first test teaches it. */
let routine: any;

beforeAll(async () => {
  [product, sites] = await Promise.all([startProduct({ WL_ENCRYPTION_KEYS: firstKey! }), startSites()]);
  api = product.api;
});
afterAll(() => Promise.all([product.stop(), sites.stop()]));

const sitesOf = async (name: string) =>
  (await api.call<Profile>('GET', `/profiles/${name}`)).sites.map(({ site }) => site.replace('.localhost', ''));
const problem = async (response: Promise<Response>) => (await response).json();

/** Every kind of value and schema that IndexedDB has, and text that is not valid Unicode. */
const storeAwkwardThings = `
  localStorage.setItem('length', '\\ud800\\0é');
  const request = indexedDB.open('kinds', 7);
  request.onupgradeneeded = () => {
    request.result.createObjectStore('people', { keyPath: 'id', autoIncrement: true }).createIndex('tags', 'tags', { multiEntry: true });
    request.result.createObjectStore('things');
  };
  const key = await crypto.subtle.generateKey({ name: 'HMAC', hash: 'SHA-256' }, true, ['sign']);
  const transaction = (await settled(request)).transaction(['people', 'things'], 'readwrite');
  transaction.objectStore('people').add({ tags: ['a', 'b'] });
  transaction.objectStore('things').put({
    key, date: new Date(5), map: new Map([[[1], new Set([2n])]]), bytes: new Uint16Array([1, 300]).subarray(1),
    file: new File(['hello'], 'a.txt'), pattern: /a/gi, list: ['Date', undefined, NaN, null],
  }, [new Date(1), 'key']);
  await settled(transaction);`;
const readAwkwardThings = `
  const db = await settled(indexedDB.open('kinds'));
  const { key, date, map, bytes, file, pattern, list } = await settled(db.transaction('things').objectStore('things').get([new Date(1), 'key']));
  return [
    escape(localStorage.getItem('length')), db.version, await settled(db.transaction('people').objectStore('people').index('tags').get('b')),
    [...new Uint8Array(await crypto.subtle.sign('HMAC', key, bytes))].join(), date.getTime(), [...map].map(([k, v]) => [k, v.has(2n)]),
    [bytes.constructor.name, ...bytes], file.name, await file.text(), String(pattern), list.map(String),
  ];`;

test('sign-ins of every kind pass from one session to the next, unseen by sites, recordings and the store', async () => {
  const first = await api.startSession('Work');
  expect(first).toMatchObject({ profile: 'Work', profileIsNew: true });
  const framed: string[] = [];
  sites.route('/framed', (_request, response) => {
    framed.push(response.req.headers.cookie ?? '');
    response.setHeader('set-cookie', 'chip=partitioned-value; Secure; SameSite=None; Partitioned');
    return 'Framed';
  });
  sites.route('/worker.js', (_request, response) => {
    response.writeHead(200, { 'content-type': 'text/javascript' });
    response.end('onfetch = (event) => event.respondWith(fetch(event.request))');
  });
  const frame = `<iframe src="${sites.url('widget', '/framed')}"></iframe>`;
  const page = await sites.open(api, first, 'mail', frame);
  expect(page.found).toEqual(signedOut);
  await page.signIn('token-of-the-mail');
  await page.setCookie('lasting=for-a-day; Max-Age=86400');
  await page.run(storeAwkwardThings);
  await page.run(`await navigator.serviceWorker.register('/worker.js'); await navigator.serviceWorker.ready`);
  const awkward = await page.run(readAwkwardThings);
  await sites.received('/framed');
  const before = sites.requests.length;
  await api.endSession(first.id);
  expect(await sitesOf('work')).toEqual(['mail']);

  const second = await api.startSession('  wORK ');
  expect(second).toMatchObject({ profile: 'Work', profileIsNew: false });
  expect(sites.requests.slice(before)).toEqual([]);
  await api.call('POST', `/sessions/${second.id}/recording`);
  const again = await sites.open(api, second, 'mail', frame);
  expect(again.found).toEqual(signedInAs('token-of-the-mail'));
  expect(again.cookies).toContain('lasting=for-a-day');
  expect(await again.run('return document.cookie')).toBe('lasting=for-a-day');
  expect(await again.run(readAwkwardThings)).toEqual(awkward);
  await sites.received('/framed', 1);
  expect(sites.requests.slice(before)).toHaveLength(2);
  routine = await api.call('POST', `/sessions/${second.id}/recording/save`, { description: 'Open the mail' });
  expect(routine.steps.map(({ action }: any) => action.url)).toEqual([startPageUrl, again.url]);
  await sites.open(api, second, 'other', frame);
  await sites.received('/framed', 2);
  expect(framed).toEqual(['', 'chip=partitioned-value', '']);
  await api.endSession(second.id);

  const files = readdirSync(product.dataDir).map((name) => readFileSync(join(product.dataDir, name), 'latin1'));
  const everything = [...files, product.output(), JSON.stringify(await api.call('GET', '/profiles'))].join();
  expect(everything).toContain('mail.localhost');
  for (const value of ['token-of-the-mail', 'for-a-day', 'partitioned-value']) expect(everything).not.toContain(value);
});

test('sessions that share a profile each save only their own changes', async () => {
  const one = await api.startSession();
  await (await sites.open(api, one, 'bank')).signIn('old');
  const shop = await sites.open(api, one, 'shop');
  await shop.signIn('shopper');
  expect(await api.call('PUT', `/sessions/${one.id}/profile`, { name: 'shared' })).toMatchObject({ profile: 'shared' });
  expect(await sitesOf('shared')).toEqual(['bank', 'shop']);
  expect(await problem(api.fetch('PUT', `/sessions/${one.id}/profile`, { name: 'another' }))).toMatchObject({
    code: 'session_has_profile',
  });

  const two = await api.startSession('shared');
  expect((await sites.open(api, two, 'shop')).found).toEqual(signedInAs('shopper'));
  const staleBank = await sites.open(api, two, 'bank');
  await shop.signOut();
  await expect.poll(() => sitesOf('shared')).toEqual(['bank']);
  await (await sites.open(api, one, 'bank')).signIn('new');
  await api.endSession(one.id);
  await staleBank.setCookie('token=old; HttpOnly; Max-Age=600');
  const news = await sites.open(api, two, 'news');
  await news.signIn('reader');
  await news.run(`await inStore('cache', (store) => store.put('x'.repeat(3e6), 1))`);
  await api.endSession(two.id);

  const three = await api.startSession('shared');
  expect((await sites.open(api, three, 'bank')).found).toEqual(signedInAs('new'));
  expect((await sites.open(api, three, 'news')).found).toEqual(signedInAs('reader'));
  expect((await api.call<Profile>('GET', '/profiles/shared')).sites).toMatchObject([
    { site: 'bank.localhost', incomplete: false },
    { site: 'news.localhost', incomplete: true },
  ]);
  await api.call('DELETE', '/profiles/shared/sites/news.localhost');
  expect(await sitesOf('shared')).toEqual(['bank']);

  await api.call('PATCH', '/me/preferences', { defaultProfile: 'Shared' });
  await api.call('DELETE', '/profiles/shared');
  expect(await api.call('GET', '/me/preferences')).not.toHaveProperty('defaultProfile');
  expect(await api.call('GET', `/sessions/${three.id}`)).not.toHaveProperty('profile');
  await (await sites.open(api, three, 'late')).signIn('too-late');
  await api.endSession(three.id);
  expect((await api.fetch('GET', '/profiles/shared')).status).toBe(404);
});

test('a run with a session of its own leaves its sign-ins to the next run', async () => {
  const visits: string[] = [];
  sites.route(new URL(routine.steps[1].action.url).pathname, (_request, response) => {
    response.setHeader('set-cookie', `visit=${visits.push(response.req.headers.cookie ?? '')}`);
    return 'Counted';
  });
  const path = `/routines/${routine.id}/runs`;
  for (let round = 0; round < 2; round++) {
    const run = await api.settled(await api.call<Run>('POST', path, { profile: 'runs' }));
    expect(run.status).toBe('succeeded');
  }
  expect(visits).toEqual(['', 'visit=1']);
  expect((await problem(api.fetch('POST', path, { profile: 'runs', sessionId: 's-1' }))).detail).toContain('not both');
});

test('a name means nothing to another user, and a bad name is refused', async () => {
  const ann = await api.addUser('ann@example.com');
  expect(await ann.call('GET', '/profiles')).toEqual({ items: [], next: null });
  expect((await ann.fetch('DELETE', '/profiles/Work')).status).toBe(404);
  const session = await ann.startSession('Work');
  expect((await sites.open(ann, session, 'mail')).found).toEqual(signedOut);
  await ann.endSession(session.id);
  for (const profile of ['', '..', 'a/b', 'a\nb', 'x'.repeat(101)]) {
    expect((await api.fetch('POST', '/sessions', { profile })).status).toBe(400);
  }
});

test('a sign-in outlasts a lost browser, a stopped service and a change of key', async () => {
  const lost = await api.startSession('lasting');
  // The page stores nothing else, so its site is listed only once the cookie has been saved.
  sites.route('/cookie', (_request, response) => {
    response.setHeader('set-cookie', 'token=before-the-loss');
    return 'Signed in';
  });
  await api.say(lost.id, `Go to ${sites.url('first', '/cookie')}`);
  await expect.poll(() => sitesOf('lasting')).toEqual(['first']);
  const browsers = execFileSync('ps', ['-o', 'pid=', '--sort=start_time', '--ppid', String(product.pid)]);
  process.kill(Number(String(browsers).trim().split('\n').at(-1)), 'SIGKILL');
  await expect.poll(async () => (await api.call('GET', `/sessions/${lost.id}`)).reason).toBe('BrowserLost');

  const stopped = await api.startSession('lasting');
  await (await sites.open(api, stopped, 'second')).signIn('before-the-stop');
  await product.restart({ WL_ENCRYPTION_KEYS: secondKey! });
  expect(await api.call<Session>('POST', '/sessions?wait=55', { profile: 'lasting' })).toMatchObject({
    status: 'failed',
    reason: 'SetupFailed',
    detail: expect.stringContaining('WL_ENCRYPTION_KEYS'),
  });

  const oldSeals = seals();
  await product.restart({ WL_ENCRYPTION_KEYS: `${secondKey},${firstKey}` });
  await expect.poll(() => seals().filter((seal) => oldSeals.includes(seal))).toEqual([]);
  await product.restart({ WL_ENCRYPTION_KEYS: secondKey! });
  const session = await api.startSession('lasting');
  expect((await sites.open(api, session, 'first')).found.cookie).toBe('before-the-loss');
  expect((await sites.open(api, session, 'second')).found).toEqual(signedInAs('before-the-stop'));
  await api.endSession(session.id);
});

function seals() {
  const file = readdirSync(product.dataDir).find((name) => /\.(db|sqlite)$/.test(name))!;
  const db = new DatabaseSync(join(product.dataDir, file), { readOnly: true });
  const rows = db.prepare("SELECT doc ->> 'sealed' AS sealed FROM profiles").all();
  db.close();
  return rows.map(({ sealed }) => sealed);
}
