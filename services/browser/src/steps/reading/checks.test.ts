import { limits, redactor } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import { excessOf, holdsSecret, withoutSecrets } from './checks.ts';

const redact = redactor(['hunter2secret']);

test('a secret is not read whole, in part, or as a cell', () => {
  expect(holdsSecret({ value: 'hunter2secret' }, redact)).toBe(true);
  expect(holdsSecret({ value: 'hun', valueIn: 'Key: hunter2secret' }, redact)).toBe(true);
  expect(holdsSecret({ value: 'RX-17', valueIn: 'Reference: RX-17' }, redact)).toBe(false);
  expect(withoutSecrets([['Ann', 'hunter2secret']], redact)).toEqual([['Ann', '[secret]']]);
});

test('an output past a limit is refused by name', () => {
  const rows = (count: number) => Array.from({ length: count }, () => ['a']);
  expect(excessOf(rows(limits.outputRows))).toBeUndefined();
  expect(excessOf(rows(limits.outputRows + 1))).toMatch(/5001 rows/);
  expect(excessOf('a'.repeat(limits.outputCharacters + 1))).toMatch(/200001 characters/);
});
