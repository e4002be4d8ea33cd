import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainLine, plainText, terminalSafeJson } from './plain-text.ts';

test('escape sequences go, and the words around them stay', () => {
  expect(plainText('a\x1b[2Jb\x1b]0;title\x07c\rd\u202ee\x9b1mf')).toBe('abcdef');
});

test('any script, emoji, tabs and new lines stay', () => {
  const text = 'é € Привет 日本 👨‍👩‍👧\n\tمرحبا';
  expect(plainText(text)).toBe(text);
});

test('no control character survives in a line', async () => {
  const unit = fc.oneof(fc.constantFrom('\x1b', '[', ']', '\x07', '\x9b', '\n'), fc.string({ unit: 'binary-ascii' }));
  await fc.assert(
    fc.property(fc.string({ unit }), (text) => !/\p{Cc}/u.test(plainLine(text))),
    { seed: 1 },
  );
});

test('JSON keeps its value, and holds no control character', () => {
  const value = { 'key\u009b': '\x1b[2J\u009d0;title\x7f\u202e\n' };
  expect(JSON.parse(terminalSafeJson(value))).toEqual(value);
  expect(terminalSafeJson(value)).toMatch(/^[ -~]+$/);
});
