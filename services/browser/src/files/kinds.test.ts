import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { impostureOf } from '../steps/effects/downloads.ts';
import { mediaTypeOf, nameFor, safeName } from './kinds.ts';

test('any name becomes one that is short, visible and in no folder', async () => {
  await fc.assert(
    fc.property(
      fc.string({ unit: 'binary', maxLength: 400, size: 'max' }),
      fc.constantFrom('', '../', '. '),
      (rest, start) => {
        expect(safeName(start + rest)).toMatch(/^(?![.\s])[^/\\\p{Control}\p{Bidi_Control}]{1,200}$/u);
      },
    ),
    { seed: 1 },
  );
  expect(safeName(`${'长'.repeat(300)}.pdf`)).toBe(`${'长'.repeat(196)}.pdf`);
  expect(safeName('فاتورة 7.pdf')).toBe('فاتورة 7.pdf');
});

function downloaded(given: string, head: string) {
  const mediaType = mediaTypeOf(given, Buffer.from(head));
  return { id: 'id', name: nameFor(given, mediaType), mediaType, bytes: head.length };
}

test.each([
  ['print.aspx', '%PDF-1.7', 'print.pdf', 'application/pdf'],
  ['bill.pdf', '\uFEFF\n<!DOCTYPE html>', 'bill.pdf', 'text/html'],
  ['rows.csv', 'a;b', 'rows.csv', 'text/csv'],
  ['logo.svg', '<?xml version="1.0"?><svg>', 'logo.svg', 'image/svg+xml'],
])('%s that begins with %j is %s, %s', (given, head, name, mediaType) => {
  expect(downloaded(given, head)).toMatchObject({ name, mediaType });
});

test.each([
  [['a.pdf', '%PDF-'], ['b.pdf', '%PDF-'], true],
  [['a.pdf', '%PDF-'], ['b.docx', 'PK'], true],
  [['a.xls', '<html>'], ['b.xls', '<html>'], true],
  [['a.csv', 'a;b'], ['b.csv', '<html>'], false],
  [['a.pdf', '%PDF-'], ['b.pdf', '{"error":1}'], false],
  [['a.pdf', '%PDF-'], ['b.pdf', ''], false],
] as const)(
  'taught with %j, a replay that gets %j succeeds: %s',
  ([taughtName, taughtHead], [name, head], succeeds) => {
    const effect = { type: 'download', ...downloaded(taughtName, taughtHead) } as const;
    expect(impostureOf(effect, downloaded(name, head)) === undefined).toBe(succeeds);
  },
);
