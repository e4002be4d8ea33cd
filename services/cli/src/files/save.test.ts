import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { safeName } from './save.ts';

test.each([
  ['Invoice 007.pdf', 'Invoice_007.pdf'],
  ['請求書.pdf', '請求書.pdf'],
  ['../../.bashrc', 'bashrc'],
  ['--force', 'force'],
  ['a$(date)\x1b[2J.txt', 'a_date_2J.txt'],
  ['..', 'file'],
  [`${'é'.repeat(300)}.pdf`, `${'é'.repeat(80)}.pdf`],
])('%j is saved as %j', (name, expected) => {
  expect(safeName(name)).toBe(expected);
});

test('any name becomes one plain name that fits', async () => {
  const piece = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 60 }),
    fc.constantFrom('.', '..', '/', '\\', '-', '\0'),
  );
  await fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const name = safeName(pieces.join(''));
      expect(name).toMatch(/^[^.\-/\\\s\p{C}][^/\\\s\p{C}]*$/u);
      expect(Buffer.byteLength(name)).toBeLessThan(200);
    }),
    { seed: 1 },
  );
});
