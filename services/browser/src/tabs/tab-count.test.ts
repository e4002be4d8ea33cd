import { expect, test } from 'vitest';
import { TabCount } from './tab-count.ts';

/** A mail tab, with a document and an advertisement that it opened. */
function full() {
  const count = new TabCount(3);
  const verdicts = [
    count.opened('mail', undefined, 0),
    count.opened('document', 'mail', 0),
    count.opened('ad', 'mail', 0),
  ];
  expect(verdicts.flatMap(({ close }) => close)).toEqual([]);
  return count;
}
const times = (length: number) => Array.from({ length }, (_, index) => index);

test('a tab past the limit is closed, and closing one that stayed makes room', () => {
  const count = full();
  expect(count.opened('extra', undefined, 0)).toEqual({ close: ['extra'], flood: false });
  count.closed('extra');
  expect(count.isFull).toBe(true);
  count.closed('ad');
  expect(count.opened('next', undefined, 0).close).toEqual([]);
});

test('a page that keeps opening popups is closed, and its opener is left alone', () => {
  const count = full();
  const verdicts = times(10).map((index) => count.opened(`popup${index}`, 'ad', index));
  expect(verdicts.at(-1)).toEqual({ close: ['ad', 'popup9'], flood: true });
  expect(count.opened('late', 'ad', 11).close).toEqual(['late']);
  expect(count.opened('wanted', 'mail', 12).close).toEqual([]);
});

test('popups that each open the next are stopped at their source', () => {
  const count = full();
  const verdicts = times(50).map((index) => count.opened(`popup${index}`, index ? `popup${index - 1}` : 'ad', index));
  expect(verdicts.findIndex(({ flood }) => flood)).toBe(49);
  expect(count.opened('late', 'popup49', 50).close).toEqual(['late']);
});

test('refusals minutes apart are no flood', () => {
  const count = full();
  expect(times(30).some((index) => count.opened(`popup${index}`, 'mail', index * 120_000).flood)).toBe(false);
});
