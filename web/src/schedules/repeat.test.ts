import { expect, test } from 'vitest';
import { cronOf, repeatOf } from './repeat.ts';

test.each([
  ['15 * * * *', { every: 'hour', minute: '15' }],
  ['5 0 * * *', { every: 'day', time: '00:05' }],
  ['30 17 * * 1-5', { every: 'weekday', time: '17:30' }],
  ['0 9 * * 0', { every: 'week', weekday: '0' }],
  ['0 9 L * *', { every: 'month', day: 'L' }],
  ['0 9 31 * *', { every: 'expression' }],
  ['0 9 1 6 *', { every: 'expression' }],
  ['*/5 * * * *', { every: 'expression' }],
  ['@daily', { every: 'expression' }],
])('%s opens as %j, and is saved unchanged', (cron, expected) => {
  expect(repeatOf(cron)).toMatchObject(expected);
  expect(cronOf(repeatOf(cron))).toBe(cron);
});
