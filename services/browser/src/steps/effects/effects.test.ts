import type { Action } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import { isSameAddress } from './addresses.ts';
import { chooseEffects } from './choose.ts';
import type { Happening } from './happenings.ts';
import { saysTheSame } from './messages.ts';

const site = 'http://site.test';
const tab = {};
const target = { tag: 'input', attributes: {} };
const at = (time: number, action: Action) => ({ action, tab, since: time, time });
const typed = (time: number, value: string) => at(time, { type: 'type', target, value });
const clicked = (time: number) => at(time, { type: 'click', target });
const sent = (time: number, path: string, body = '', unprompted = false): Happening => ({
  ...{ kind: 'request', time, tab, method: 'POST', url: site + path, body, status: 200, endedAt: time + 5 },
  ...{ document: false, sameSite: true, unprompted, signature: path },
});
const shown = (time: number, text: string, place: 'notice' | 'prose' = 'notice'): Happening => {
  return { kind: 'text', time, tab, text, place, initial: false };
};

test('an autosave that the final save makes up for is no effect', () => {
  const happenings = [sent(2000, '/draft', 'milk'), sent(5010, '/notes', 'milk'), sent(5020, '/recent')];
  expect(chooseEffects([typed(1000, 'milk'), clicked(5000)], happenings)).toEqual([
    [],
    [
      { type: 'request', method: 'POST', url: `${site}/notes`, status: 200, delay: 10, objections: [] },
      {
        type: 'request',
        method: 'POST',
        url: `${site}/recent`,
        status: 200,
        delay: 20,
        optional: true,
        objections: [],
      },
    ],
  ]);
});

test('an autosave that nothing makes up for is the effect of the typing', () => {
  const [typing] = chooseEffects([typed(1000, 'milk'), clicked(5000)], [sent(2000, '/draft', 'milk')]);
  expect(typing).toMatchObject([{ url: `${site}/draft`, delay: 1000 }]);
});

test('polls, telemetry, clocks and data are no effects', () => {
  const happenings = [
    ...[sent(500, '/poll', '', true), sent(1100, '/poll'), sent(1200, '/analytics')],
    ...[shown(1100, 'Updated 10:00:01'), shown(2100, 'Updated 10:00:02'), shown(1200, 'Sunny in Rome', 'prose')],
  ];
  expect(chooseEffects([clicked(1000)], happenings)).toEqual([[]]);
});

test.each([
  ['/orders/17', '/orders/9001?from=form', true],
  ['/wiki/my_page', '/wiki/creme-brulee', true],
  ['/orders/17', '/orders/new', false],
  ['/dashboard', '/login', false],
  ['/step2', '/step1', false],
  ['/#/inbox', '/#/login', false],
])('the address %s against %s', (expected, actual, same) => {
  expect(isSameAddress(site + expected, site + actual, { values: ['Crème brûlée'], slotted: false })).toBe(same);
});

test('an address with a value in it is not met by a draft of it', () => {
  const tolerance = { values: ['Trip 2'], slotted: true };
  expect(isSameAddress(`${site}/n/Trip%202`, `${site}/n/trip-2`, tolerance)).toBe(true);
  expect(isSameAddress(`${site}/n/Trip%202`, `${site}/n/Draft%20of%20Trip%202`, tolerance)).toBe(false);
});

test.each([
  ['Order 17 saved for Ann', 'Order 18 saved for Bob Smith', true],
  ['Saved', 'Not saved', false],
  ['Gespeichert', 'Fehler', false],
])('the message "%s" against "%s"', (expected, actual, same) => {
  expect(saysTheSame(expected, actual)).toBe(same);
});
