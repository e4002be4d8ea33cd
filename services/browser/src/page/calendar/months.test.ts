import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { isoDate, monthByWeekday, monthsIn, parseDate } from './months.ts';

it('reads a heading as each language writes it', async () => {
  const languages = fc.constantFrom('en', 'de', 'fr', 'es', 'pt', 'pl', 'ru', 'fi', 'cs', 'hu', 'el', 'ja', 'zh', 'ko');
  const property = fc.property(languages, fc.integer({ min: 1950 * 12, max: 2090 * 12 }), (language, month) => {
    const heading = new Date(isoDate(month, 1)).toLocaleDateString(language, {
      month: 'long',
      year: 'numeric',
      timeZone: 'UTC',
    });
    expect(monthsIn(`‹ ${heading} ›`, language)).toEqual([month]);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

it.each([
  ['Prev Dec 2030 Su Mo Next January 2031', ['2030-12-01', '2031-01-01']],
  ['Tuesday, April 15th, 2031', ['2031-04-01']],
  ['März 2031', ['2031-03-01']],
  ['03/2031', ['2031-03-01']],
  ['March', []],
])('finds the months in %s', (text, months) => {
  expect(monthsIn(text, 'en').map((month) => isoDate(month, 1))).toEqual(months);
});

it('takes only days that exist', () => {
  expect(['2032-02-29', '2031-02-29', '2031-13-01', 'soon'].map((date) => parseDate(date)?.day)).toEqual([
    29,
    undefined,
    undefined,
    undefined,
  ]);
});

it.each([
  ['‹ March › Mo Tu We Th Fr Sa Su', 0, 2027 * 12 + 2],
  ['March S M T W T F S 28', 0, 2026 * 12 + 2],
  ['enero lun mar mié jue vie sáb dom', 4, 2027 * 12],
  ['March', 0, 'unknown'],
  ['March Mo Tu We Th Fr Sa Su', 3, 'unknown'],
  ['Billing day', 0, undefined],
])('tells the year of "%s" by the column of its 1st, %i', (heading, column, expected) => {
  expect(monthByWeekday(heading, column, 'en', 2026)).toBe(expected);
});
