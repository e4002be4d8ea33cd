import { expect, test } from 'vitest';
import { placeOf } from './address-bar.ts';

const entries = ['a', 'b', 'c', 'd', 'b'].map((url) => ({ url }));

test('an arrival keeps its place when the next navigation has already begun', () => {
  expect(placeOf('b', { currentIndex: 4, entries })).toBe(4);
  expect(placeOf('c', { currentIndex: 1, entries })).toBe(2);
  expect(placeOf('b', { currentIndex: 0, entries })).toBe(1);
  expect(placeOf('elsewhere', { currentIndex: 3, entries })).toBe(3);
});
