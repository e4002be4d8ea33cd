import type { Effect, Target } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import { type Expectation, findEffect } from './check.ts';
import { chooseEffects } from './choose.ts';
import type { Exchange, Happening } from './happenings.ts';

const site = 'https://site.test';
const tab = {};
const target = { tag: 'button', attributes: {} };
const sent = (url: string, more: Partial<Exchange> = {}): Exchange => ({
  ...{ kind: 'request', time: 1010, tab, method: 'POST', url: new URL(url, site).href, body: '', status: 200 },
  ...{ endedAt: 1020, document: false, sameSite: url.startsWith('/'), unprompted: false },
  ...{ signature: `${url} ${more.body}`.replace(/\d/g, ''), ...more },
});
const taught = (...happenings: Happening[]) =>
  chooseEffects(
    [
      { action: { type: 'type', target, value: 'milk' }, tab, since: 500, time: 500 },
      { action: { type: 'click', target }, tab, since: 1000, time: 1000 },
    ],
    happenings,
  )[1]!;
const outcome = (effect: Effect | undefined, happenings: Happening[], more: Partial<Expectation> = {}) =>
  Object.keys(findEffect({ effect: effect!, values: [], picked: false, slotted: false, ...more }, happenings) ?? {})[0];
const arrived = (path: string): Happening => {
  return { kind: 'navigation', time: 1010, tab, url: site + path, from: `${site}/wiki/new`, newDocument: true };
};

test.each(['https://db.other.test/rest/v1/rpc/approve', '/api/orders/7/tracking/confirm'])(
  'a write to %s may be blocked, but not refused',
  (url) => {
    const [effect] = taught(sent(url));
    expect(effect).toMatchObject({ optional: true });
    expect(outcome(effect, [sent(url, { status: 403 })])).toBe('refused');
    expect(outcome(effect, [sent(url, { status: undefined, error: 'net::ERR_BLOCKED_BY_CLIENT' })])).toBeUndefined();
  },
);

test.each([
  ['/api/track', ''],
  ['/tracking/events', ''],
  ['https://other.test/g/collect', ''],
  ['https://o1.ingest.sentry.io/api/1/envelope/', 'milk'],
  ['https://other.test/v1/t', '{"event":"Clicked"}'],
])('telemetry to %s is no effect', (url, body) => {
  expect(taught(sent(url, { body }))).toEqual([]);
});

test("what goes out beside the site's own write is no effect", () => {
  const beside = [sent('https://other.test/x'), sent('/analytics', { body: 'milk' })];
  expect(taught(...beside, sent('/notes'))).toMatchObject([{ url: `${site}/notes` }]);
});

test('a mutation is told from the queries to its address', () => {
  const mutation = (status?: number) => sent('/graphql', { body: '{"query":"mutation Drop { drop }"}', status });
  const query = sent('/graphql', { body: '{"query":"query List { all }"}' });
  const [effect, refetch] = taught(query, mutation(200));
  expect(refetch).toMatchObject({ operation: 'List', optional: true });
  expect(outcome(effect, [query])).toBeUndefined();
  expect(outcome(effect, [mutation(), query])).toBe('underWay');
  expect(outcome(effect, [mutation(500), query])).toBe('refused');
  expect(outcome(effect, [mutation(401), mutation(200)])).toBe('came');
});

test('a write to a shared address must carry a value, where the value can be traced', () => {
  const [effect] = taught(sent('/rpc', { body: 'add=milk' }), sent('/rpc', { body: 'list' }));
  expect(outcome(effect, [sent('/rpc', { body: 'list' })], { values: ['eggs'] })).toBeUndefined();
  expect(outcome(effect, [sent('/rpc', { body: 'add=eggs' })], { values: ['eggs'] })).toBe('came');
  expect(outcome(effect, [sent('/rpc', { body: 'add=\\u00d6l' })], { values: ['Öl'] })).toBe('came');
});

test('neither a poll nor another request makes up for a write, but it may follow a slow answer', () => {
  const [effect] = taught(sent('/rpc'));
  const late = sent('/rpc', { time: 8000, unprompted: true });
  expect(outcome(effect, [late])).toBeUndefined();
  expect(outcome(effect, [sent('/token', { endedAt: 7990 }), late])).toBe('came');
  expect(outcome(effect, [sent('/rpc', { body: 'drop', status: 500 }), sent('/rpc', { body: 'list' })])).toBe(
    'refused',
  );
});

test("a click's read is an effect though the page loaded a record by itself, and a poll is none", () => {
  const read = (url: string, more = {}) => sent(url, { method: 'GET', ...more });
  const before = { time: 100, unprompted: true };
  const polls = [read('/news', before), read('/news', before), read('/news')];
  expect(taught(read('/users/1', before), ...polls, read('/users/7'))).toMatchObject([
    { method: 'GET', url: `${site}/users/7`, optional: true },
  ]);
});

test.each([
  ['Delete Bob Ray?', 'came'],
  ['Suspend Bob Ray?', 'refused'],
  ['Delete Cy Young?', 'refused'],
])('the question "%s" about a picked row', (message, result) => {
  const row = (name: string): Target => ({ ...target, row: { texts: [name, 'bob@site.test', 'Delete'] } });
  const choice = { taught: row('Ann Lee'), found: row('Bob Ray') };
  const asked: Happening = { kind: 'dialog', time: 1010, tab, message };
  expect(outcome({ type: 'dialog', message: 'Delete Ann Lee?' }, [asked], { choice })).toBe(result);
});

test.each([
  ['Müller', '/wiki/mueller', 'came', 'came'],
  ['Tom & Jerry', '/wiki/tom-and-jerry', 'came', 'came'],
  ['Einstein', '/wiki/Albert_Einstein', 'came', undefined],
  ['Einstein', '/wiki/new', undefined, undefined],
  ['Einstein', '/wiki/login', undefined, undefined],
  ['Einstein', '/help/einstein', undefined, undefined],
])('"%s" at %s, as a page and as a write', (value, path, page, write) => {
  const [url, more] = [`${site}/wiki/${encodeURIComponent(value)}`, { values: [value], slotted: true }];
  expect(outcome({ type: 'navigation', url }, [arrived(path)], more)).toBe(page);
  expect(outcome({ type: 'request', method: 'POST', url }, [sent(path)], more)).toBe(write);
});

test.each([
  ['/orders/8', '/login', undefined],
  ['/orders/8', '/', undefined],
  [undefined, '/users/sign_in', undefined],
  ['/orders/8', '/orders/8/summary', 'came'],
  ['/help', '/help', 'came'],
  [undefined, '/help', 'came'],
])('a picked link to %s that ends at %s', (href, path, result) => {
  const link = (to?: string): Target => ({ tag: 'a', attributes: to ? { href: to } : {} });
  const choice = { taught: link('/orders/7'), found: link(href) };
  const effect: Effect = { type: 'navigation', url: `${site}/orders/7` };
  expect(outcome(effect, [arrived(path)], { picked: true, choice })).toBe(result);
});

test('the list of open notes need not be sent, though it names the note that is saved later', () => {
  const put = (name: string, time: number) => sent(`/notes/${name}`, { method: 'PUT', body: 'milk', time });
  const [, opening, saving] = chooseEffects(
    [
      { action: { type: 'type', target, value: 'milk' }, tab, since: 500, time: 500 },
      ...[1000, 2000].map((time) => ({ action: { type: 'click' as const, target }, tab, since: time, time })),
    ],
    [put('open', 1010), put('open', 2010), put('milk', 2020)],
  );
  expect(opening).toMatchObject([{ optional: true }]);
  expect(saving?.[0]).toMatchObject({ url: `${site}/notes/milk` });
  expect(saving?.[0]).not.toHaveProperty('optional');
});

test.each([
  ['Delete the note "Oslo"?', 'came'],
  ['Publish the tiddler "Oslo"?', 'refused'],
])('a question may lose its polite opening: %s', (message, expected) => {
  const effect: Effect = { type: 'dialog', message: 'Do you wish to delete the tiddler "Oslo"?' };
  expect(outcome(effect, [{ kind: 'dialog', time: 1010, tab, message }])).toBe(expected);
});
