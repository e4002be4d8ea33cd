import { expect, test } from 'vitest';
import { summarize } from './summary.ts';

test('the median is the middle sample, or the mean of the middle two', () => {
  expect(summarize([7]).median).toBe(7);
  expect(summarize([100, 9, 20])).toMatchObject({ median: 20, min: 9, max: 100 });
  expect(summarize([4, 1, 100, 2]).median).toBe(3);
});
