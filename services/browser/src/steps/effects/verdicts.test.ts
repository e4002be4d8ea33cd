import type { Effect } from '@watch-and-learn/contracts';
import { describe, expect, test } from 'vitest';
import type { PageText } from '../../page/protocol.ts';
import { verdictOf, verdictOfRedirect } from './answers.ts';
import { findEffect } from './check.ts';
import { chooseEffects } from './choose.ts';
import { complaintAbout } from './complaint.ts';
import { type Evidence, isShown, keysOf, sightOf, standIn } from './evidence.ts';
import type { Exchange, Happening } from './happenings.ts';

const site = 'https://site.test';
const tab = {};
const target = { tag: 'button', attributes: {} };
const sent = (path: string, more: Partial<Exchange> = {}): Exchange => ({
  ...{ kind: 'request', time: 1010, tab, method: 'POST', url: site + path, body: '', status: 200, endedAt: 1020 },
  ...{ document: false, sameSite: true, unprompted: false, signature: path, ...more },
});
const answered = (answer: string, body = '') => sent('/notes', { body, verdict: verdictOf(answer, body) });
const arrived = (path: string): Happening => {
  return { kind: 'navigation', time: 1020, tab, url: site + path, from: `${site}/new`, newDocument: true };
};
const sign = (text: string, place: PageText['place'] = 'notice', tone?: PageText['tone']) => ({ text, place, tone });
const appeared = (each: PageText): Happening => ({ kind: 'text', time: 1030, tab, initial: false, ...each });
const sight = (now: PageText[], before: PageText[] = []) => sightOf(now, new Set(keysOf(before)));
const taught = (...happenings: Happening[]) =>
  chooseEffects(
    [
      { action: { type: 'type', target, value: 'milk' }, tab, since: 500, time: 500 },
      { action: { type: 'click', target }, tab, since: 1000, time: 1000 },
    ],
    happenings,
  )[1]!;
const expecting = (effect?: Effect) => ({ effect: effect!, values: ['eggs'], picked: false, slotted: false });
const outcome = (effect: Effect | undefined, ...happenings: Happening[]) =>
  Object.keys(findEffect(expecting(effect), happenings) ?? {})[0];

describe('an answer with 200', () => {
  const [write] = taught(answered('{"id":1}'));

  test.each([
    '{"ok":false}',
    '{"success":false,"data":null}',
    '{"success":0}',
    '{"status":"error"}',
    '{"code":403}',
    '{"error":"Nope"}',
    '{"errors":{"title":["taken"]}}',
    '{"data":null,"errors":[{"message":"Denied"}]}',
    '{"data":{"addNote":{"userErrors":[{"field":"title"}]}}}',
    '{"data":{"addNote":{"__typename":"ValidationError"}}}',
    '[{"jsonrpc":"2.0","error":{"code":-1}}]',
    '42["save_error",{}]',
    'false',
    'Error: disk full',
    '<form><input type="password"></form>',
  ])('refuses with %s', (answer) => {
    expect(outcome(write, answered(answer))).toBe('refused');
  });

  test.each([
    ['{"ok":true,"error":null,"errors":[]}', ''],
    ['{"errorCode":0,"errors":{"title":[]}}', ''],
    ['{"id":2,"status":"rejected"}', '{"status":"rejected"}'],
    ['{"id":2,"accepted":false}', '{"accepted":false}'],
    ['{"jobs":[{"status":"failed"}]}', ''],
  ])('does not refuse with %s', (answer, request) => {
    expect(outcome(write, answered(answer, request))).toBe('came');
  });

  test('may object as it did when it was taught, and in no other way', () => {
    const [effect] = taught(answered('{"valid":false}'));
    expect(outcome(effect, answered('{"valid":false}'))).toBe('came');
    expect(outcome(effect, answered('{"valid":false,"ok":false}'))).toBe('refused');
  });
});

test('a write may be redirected to sign-in only if it was when it was taught', () => {
  const redirected = (to: string) => sent('/notes', { status: 302, verdict: verdictOfRedirect(site + to) });
  expect(outcome(taught(sent('/notes'))[0], redirected('/login'))).toBe('refused');
  expect(outcome(taught(redirected('/list'))[0], redirected('/list?error=3'))).toBe('refused');
  expect(outcome(taught(redirected('/login'))[0], redirected('/login'))).toBe('came');
});

test('a message over a socket must be sent with the new value, and answered if it was', () => {
  const message = (body: string, status = 200) => sent('/live', { method: 'SOCKET', body, status });
  const [effect] = taught(message('add milk'));
  expect(outcome(effect, message('refresh'))).toBeUndefined();
  expect(outcome(effect, message('add eggs', 101))).toBe('underWay');
  expect(outcome(effect, message('add eggs'))).toBe('came');
  expect(outcome(taught(message('add milk', 101))[0], message('add eggs', 101))).toBe('came');
});

describe('a confirmation', () => {
  const shows = (text: string, ...now: PageText[]) => isShown({ type: 'text', text }, sight(now), ['Error log'], true);

  test.each([
    ['Saved', 'Your changes have been stored', true],
    ['Saved', 'All set!', true],
    ['Note 7 added on 3 May', 'Note 8 added on 4 June', true],
    ['Added Error log', 'Error log is now saved', true],
    ['Gespeichert', 'Ihre Änderungen wurden übernommen', true],
    ['Order deleted', 'The order has been removed', true],
    ['Saved', 'Deleted', false],
    ['Published', 'Saved as a draft', false],
    ['Saved', 'No changes saved', false],
    ['3 rows updated', '0 rows updated', false],
    ['Saved', 'That name is taken', false],
    ['Saved', 'Welcome back', false],
    ['Gespeichert', 'Nicht gespeichert', false],
    ['Saved', 'Nimi on varattu', false],
    ['Ihre Buchung wurde durchgeführt', 'Ihre Buchung wurde abgelehnt', false],
    ['Uusi varaus on nyt voimassa', 'Uusi varaus ei ole nyt voimassa', false],
    ['Ann will call you about 1 order', 'Bo will call you about 2 orders', true],
  ])('"%s" as "%s"', (expected, actual, same) => {
    expect(shows(expected, sign(actual))).toBe(same);
  });

  test('in unknown words is known by its markup', () => {
    expect(shows('Tallennettu', sign('Muutokset ovat tallessa', 'notice', 'success'))).toBe(true);
  });
});

test('in an app with no requests, the value must be in one more row than before', () => {
  const [echo] = taught(appeared(sign('milk (due today)', 'item')));
  expect(echo).toMatchObject({ text: 'milk', echo: true });
  const eggs = sign('eggs (due today)', 'item');
  const shows = (now: PageText[], before: PageText[]) =>
    isShown({ type: 'text', text: 'eggs', echo: true }, sight(now, before), ['eggs'], false);
  expect(shows([eggs, eggs], [eggs])).toBe(true);
  expect(shows([eggs], [eggs, sign('tea', 'item')])).toBe(true);
  expect(shows([eggs], [eggs])).toBe(false);
  expect(shows([sign('eggs on jo listalla', 'prose', 'red')], [])).toBe(false);
});

describe('after a write', () => {
  const post = sent('/notes', { document: true });
  const complaint = (effects: Effect[], signs: PageText[], happenings: Happening[] = [post]) =>
    complaintAbout({ effects, values: ['Error log'], sight: sight(signs), happenings });

  test.each([
    sign('Nimi on varattu', 'item', 'error'),
    sign('Nimi on varattu', 'prose', 'red'),
    sign('Nimi on varattu', 'notice', 'urgent'),
    sign('That name is taken'),
    sign('Something went wrong', 'prose'),
    sign('Name', 'field', 'error'),
    sign('Password', 'password'),
    sign(`${site}/notes`, 'form'),
  ])('$text as a $place is a complaint, unless it was taught so', (each) => {
    expect(complaint(taught(post), [each])).toBeDefined();
    expect(complaint(taught(post, appeared(each)), [each])).toBeUndefined();
  });

  test.each([sign('Error log'), sign('Note deleted', 'notice', 'error'), sign('-40', 'prose', 'red')])(
    '$text is no complaint',
    (each) => expect(complaint(taught(post), [each])).toBeUndefined(),
  );

  test("a page that a last step only opens may show its record's troubles, but no error", () => {
    const opened = [arrived('/orders/7')];
    expect(
      complaint(taught(...opened), [sign('Not shipped'), sign('Failed', 'notice', 'error')], opened),
    ).toBeUndefined();
    expect(complaint(taught(...opened), [sign('The order could not be loaded')], opened)).toBeDefined();
  });

  test('a taught warning excuses no other', () => {
    const effects = taught(post, appeared(sign('Your trial ends in 3 days', 'notice', 'error')));
    expect(complaint(effects, [sign('Your trial ends in 2 days', 'notice', 'error')])).toBeUndefined();
    expect(complaint(effects, [sign('Nimi on varattu', 'notice', 'error')])).toBeDefined();
  });

  test('a confirmation outweighs red data, but not an error, and may not be taken back', () => {
    const effects = taught(post, appeared(sign('Saved')));
    expect(complaint(effects, [sign('Saved'), sign('Overdue', 'prose', 'red')])).toBeUndefined();
    expect(complaint(effects, [sign('Saved'), sign('Virhe', 'notice', 'error')])).toBeDefined();
    expect(complaint(effects, [sign('Nimi on varattu')])).toBeDefined();
  });
});

describe('plain prose', () => {
  const post = sent('/notes', { document: true });
  const loaded = (text: string, more = {}) => ({ ...appeared(sign(text, 'prose')), initial: true, ...more });
  const textsOf = (effects: Effect[]) => effects.flatMap((effect) => (effect.type === 'text' ? effect.text : []));

  test('is kept if it is all that a write brought, in a frame too', () => {
    expect(textsOf(taught(sent('/notes'), appeared(sign('Kutsut ovat matkalla.', 'prose'))))).toHaveLength(1);
    const frame = (...texts: string[]) => texts.map((text) => loaded(text, { framed: true }));
    const before = frame('Uusi tosite').map((each) => ({ ...each, time: 100 }));
    expect(textsOf(taught(...before, post, ...frame('Uusi tosite', 'Tosite 12 kirjattu')))).toEqual([
      'Tosite 12 kirjattu',
    ]);
    expect(textsOf(taught(post, arrived('/notes'), ...frame('Thank you for watching')))).toEqual([]);
    expect(textsOf(taught(sent('/search'), appeared(sign('Works in Legal', 'prose'))))).toEqual([]);
  });

  test('is no confirmation if only its numbers are new', () => {
    const clock = [loaded('Updated 10:41', { time: 100 }), loaded('Updated 10:42')];
    expect(textsOf(taught(post, arrived('/notes'), ...clock))).toEqual([]);
    const shows = (text: string, now: string, before: string) =>
      isShown({ type: 'text', text }, sight([sign(now, 'prose')], [sign(before, 'prose')]), [], true);
    expect(shows('Ticket updated', 'Updated 10:42', 'Updated 10:41')).toBe(false);
    expect(shows('Tosite 12 kirjattu', 'Tosite 14 kirjattu', 'Tosite 13 kirjattu')).toBe(true);
  });

  test('is a complaint after a last write that was taken in silence', () => {
    const complaint = (effects: Effect[], text: string, write = sent('/notes')) =>
      complaintAbout({ effects, values: [], sight: sight([sign(text, 'prose')]), happenings: [write], last: true });
    const silent = taught(sent('/notes'));
    expect(complaint(silent, 'Nimi on varattu')).toMatch(/Nimi on varattu/);
    expect(complaint(silent, 'Your note was saved')).toBeUndefined();
    expect(complaint(silent, 'Nimi on tallessa', answered('{"ok":true}'))).toBeUndefined();
    expect(
      complaint(taught(sent('/notes'), appeared(sign('Mitä seuraavaksi?', 'prose'))), 'Kolme jäljellä'),
    ).toBeUndefined();
  });
});

test("a typed number among a calendar's days is no echo", () => {
  const days = Array.from({ length: 31 }, (_, day) => appeared(sign(String(day + 1), 'item')));
  const steps = [
    { action: { type: 'type' as const, target, value: '12' }, tab, since: 500, time: 500 },
    { action: { type: 'click' as const, target }, tab, since: 1000, time: 1000 },
  ];
  expect(chooseEffects(steps, days)[1]).toEqual([]);
  expect(chooseEffects(steps, days.slice(11, 12))[1]).toMatchObject([{ text: '12', echo: true }]);
});

describe('what has moved', () => {
  const [write, landing] = taught(sent('/api/notes'), arrived('/notes'));
  const standsIn = (effect: Effect | undefined, happenings: Happening[], more: Partial<Evidence> = {}) =>
    Boolean(standIn(expecting(effect), { happenings, came: [], confirmed: false, sight: sight([]), ...more }));

  test.each([
    ['/api/v2/notes.json', {}, false, true],
    ['/entries', { body: 'eggs' }, true, true],
    ['/entries', { body: 'eggs', status: 201 }, false, true],
    ['/entries', { body: 'eggs' }, false, false],
    ['/drafts', { body: 'eggs' }, true, false],
    ['/analytics', { body: 'eggs' }, true, false],
    ['/api/v2/notes', { status: 500 }, true, false],
    ['/api/v2/notes', { method: 'DELETE' }, true, false],
  ])('a write to %s with %o, confirmed: %s', (path, more, confirmed, enough) => {
    expect(standsIn(write, [sent(path, more)], { confirmed })).toBe(enough);
  });

  test.each([
    ['/home', true, true],
    ['/home', false, false],
    ['/login', true, false],
    ['/app/notes', false, true],
    ['/notes/7', false, false],
  ])('landing at %s, confirmed: %s', (path, confirmed, enough) => {
    expect(standsIn(landing, [arrived(path)], { confirmed, came: [sent('/api/notes')] })).toBe(enough);
  });

  test('a confirmation may go only if the answer or the page says as much', () => {
    const text: Effect = { type: 'text', text: 'Saved' };
    expect(standsIn(text, [], { came: [answered('{"ok":true}')] })).toBe(true);
    expect(standsIn(text, [], { came: [sent('/notes')], sight: sight([sign('eggs', 'item')]) })).toBe(true);
    expect(standsIn(text, [], { came: [sent('/notes')] })).toBe(false);
  });
});

test("of a page's queued writes, those about the record must come, and its own state and drafts need not", () => {
  const row = { texts: ['Packing list'], identity: 'Packing list' };
  const put = (time: number, name: string, method = 'PUT') => sent(`/notes/${name}`, { time, method });
  const effects = chooseEffects(
    [1000, 2000].map((time) => ({ action: { type: 'click', target: { ...target, row } }, tab, since: time, time })),
    [put(1010, 'open'), put(1020, 'Draft%20of%20it'), put(2010, 'open'), put(2900, 'Packing%20list', 'DELETE')],
  );
  const needed = effects.map((each) => each.filter((effect) => effect.type === 'request' && !effect.optional));
  expect(needed).toMatchObject([[], [{ method: 'DELETE' }]]);
});
