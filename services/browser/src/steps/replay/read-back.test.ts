import { expect, test } from 'vitest';
import { holdsValue } from './read-back.ts';

test.each([
  ['5551234567', '(555) 123-4567', true],
  ['ab12', 'AB12', true],
  ['1500', '1,500.00', true],
  ['1.5', '15', false],
  ['-5', '5', false],
  ['too long', 'too l', false],
  ['two words', 'twowords', false],
  ['!!', '', false],
])('typed "%s", the field holds "%s"', (typed, held, holds) => {
  expect(holdsValue(typed, held)).toBe(holds);
});
