import { expect, test } from 'vitest';
import { withValues } from './script-values.ts';

test('values are swapped at once, as whole words, and only inside strings', () => {
  const script = "await page.getByRole('row', { name: 'Ann Anna' }).fill('page');";
  expect(withValues(script, { one: 'Ann', two: 'page' }, { one: 'page', two: "O'Neil" })).toBe(
    "await page.getByRole('row', { name: 'page Anna' }).fill('O\\'Neil');",
  );
});

test('a script that cannot be given the values is not run with the taught ones', () => {
  expect(withValues("click('14')", { day: '14 March' }, { day: '2 May' })).toBeUndefined();
  expect(withValues("check('Ann')", { names: ['Ann'] }, { names: ['Bob', 'Cy'] })).toBeUndefined();
});
