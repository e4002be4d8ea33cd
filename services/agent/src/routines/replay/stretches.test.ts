import type { Action, Effect, Step, Target } from '@watch-and-learn/contracts';
import { describe, expect, it } from 'vitest';
import { wayBack } from './going-back.ts';
import { causeOf } from './halts.ts';
import { judgeStretch, type Sight } from './pass-over.ts';
import { type Stretch, stretchesOf, withoutArrivalAtSignIn } from './stretches.ts';

const named = (name: string, more: Partial<Target> = {}): Target => ({ tag: 'input', name, attributes: {}, ...more });
const step = (action: Action, ...effects: Effect[]): Step => ({ id: 's', action, effects });
const post = (path: string): Effect => ({ type: 'request', method: 'POST', url: `http://site.test${path}` });
const arrival = (path: string): Effect => ({ type: 'navigation', url: `http://site.test${path}` });
const open = step({ type: 'navigate', url: 'http://site.test/' });
const fill = (name: string) => step({ type: 'type', target: named(name), value: 'x' });
const push = (name: string, ...effects: Effect[]) => step({ type: 'click', target: named(name) }, ...effects);
const secret = (name: string) => step({ type: 'type', target: named(name), value: '', secret: { name } });
const accept = step({ type: 'click', target: named('Accept', { dismisses: true }) });
const spans = (...steps: Step[]) => stretchesOf([open, ...steps]).map(({ start, end }) => [start, end]);

describe('what may be passed over', () => {
  it('is a banner, and each page of a sign-in with the link that leads to it', () => {
    const signIn = [push('Log in'), fill('Email'), push('Next'), secret('Password'), push('Sign in')];
    expect(spans(accept, ...signIn, secret('Verification code'), push('Verify'), fill('Email'), push('Add'))).toEqual([
      [1, 2],
      [2, 3],
      [3, 5],
      [5, 7],
      [7, 9],
    ]);
  });

  it('is a form sent by Enter to an address for signing in', () => {
    const enter = step({ type: 'press', key: 'Enter' }, post('/session'));
    expect(spans(push('Orders'), fill('Username'), secret('Password'), push('Show'), enter)).toEqual([[2, 6]]);
  });

  it.each<[string, Step[]]>([
    ['an order confirmed by password', [fill('Item'), secret('Password'), push('Sign in', post('/order'))]],
    ['a new account', [fill('Email'), secret('Password'), push('Create user', post('/auth/users'))]],
    ['a deletion', [secret('Password'), push('Delete account', post('/auth/me'))]],
    ['a sign-in that also pays', [fill('Email'), secret('Password'), push('Sign in and pay')]],
    ['a new password', [secret('New password'), push('Log in')]],
  ])('is not %s', (_, steps) => expect(spans(...steps)).toEqual([]));

  it('need not be arrived at, though what was written must still be', () => {
    const before = {
      ...push('Go', arrival('/login'), post('/cart')),
      slots: [{ path: 'effects.1.url', template: [] }],
    };
    expect(withoutArrivalAtSignIn([before, secret('Password'), push('Log in')], 0, before)).toMatchObject({
      effects: [post('/cart')],
      slots: [{ path: 'effects.0.url' }],
    });
  });
});

describe('a sign-in', () => {
  const pages: [Stretch, Stretch] = [
    { kind: 'sign-in', start: 1, end: 3 },
    { kind: 'sign-in', start: 3, end: 5 },
  ];
  const gone: Sight = { own: ['absent', 'absent'], later: [false], ready: true, isClosed: false, looks: 1 };
  it.each<[string, Partial<Sight>, unknown]>([
    ['is passed over when the page is ready', {}, { until: 5 }],
    ['though that page has a form like it', { own: ['shown', 'similar'] }, { until: 5 }],
    ['but not before the page has rested', { looks: 0 }, 'look again'],
    ['nor while the site offers another way to sign in', { isClosed: true }, 'play'],
    ['nor when the page never gets ready', { ready: false, looks: 16 }, 'lost'],
    ['begins at its second page if the site does', { isClosed: true, later: [true] }, { until: 3 }],
  ])('%s', (_, sight, verdict) => expect(judgeStretch(pages, { ...gone, ...sight })).toEqual(verdict));
});

describe('the way back', () => {
  const after = 'http://site.test/orders/7';
  it.each<[string, Step[], unknown]>([
    [
      'leads over links, fields and a sign-in',
      [secret('Password'), push('Log in', post('/')), push('New'), fill('Name')],
      { position: 0 },
    ],
    [
      'ends at a write',
      [push('Pay', post('/pay'), arrival('/orders/1')), fill('Note')],
      { position: 2, reopen: after },
    ],
    ['does not leave half a form empty', [fill('Name'), push('Is it free?', post('/check')), fill('City')], undefined],
  ])('%s', (_, steps, way) => expect(wayBack([open, ...steps], steps.length + 1, after)).toEqual(way));

  it('does not repeat what a site saves without a request', () => {
    expect(wayBack([open, fill('Task'), push('Add'), fill('Task')], 4, undefined)).toBeUndefined();
  });
});

it.each([
  ['target_not_found', { texts: ['whole'] }, false, 'page'],
  ['target_not_found', { texts: ['part'] }, false, 'data'],
  ['target_ambiguous', { texts: ['whole'] }, false, 'data'],
  ['option_not_found', { texts: [] }, false, 'data'],
  ['target_not_found', { texts: ['absent'], gate: 'sign-in' }, false, 'sign-in'],
  ['target_not_found', { texts: [], gate: 'sign-in' }, true, 'page'],
  ['target_blocked', { texts: [], gate: 'captcha' }, true, 'captcha'],
  ['secret_unavailable', { texts: [], gate: 'sign-in' }, false, 'other'],
  ['page_crashed', { texts: [] }, false, 'fault'],
  ['too_many_tabs', { texts: [] }, false, 'other'],
] as const)('the cause of %s with %j (taught sign-in: %s) is %s', (code, { texts, ...page }, signsIn, cause) => {
  expect(causeOf(push('Edit'), { code, message: '' }, { ...page, texts: [...texts] }, signsIn)).toBe(cause);
});
