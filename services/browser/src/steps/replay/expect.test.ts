import { expect, test } from 'vitest';
import { holdsPhrase, isMet } from './expect.ts';

test.each([
  ['Saved  ANN today', 'saved ann', true],
  ['Saved Anna', 'Saved Ann', false],
  ['Anna and Ann', 'Ann', true],
  ['11 rows', '1 rows', false],
  ['Total 5.50', 'Total 5', false],
  ['Total 5. Thanks', 'Total 5', true],
  ['保存しました', '保存', true],
  ['a+b (c)', '+b (', true],
  ['anything', ' ', false],
])('%s holds %s: %s', (text, phrase, holds) => expect(holdsPhrase(text, phrase)).toBe(holds));

test('an address is read as it is, and decoded', () => {
  const at = (url: string, value: string) =>
    isMet({ type: 'expect', condition: 'address', value }, { url, lines: [], isWhole: true });
  expect(at('http://a.test/find?q=Zo%C3%AB+Li', 'q=Zoë Li')).toBe(true);
  expect(at('http://a.test/orders/12', '/orders/1')).toBe(false);
});

test('a text is not known to be absent while a frame has not answered', () => {
  const check = { type: 'expect', condition: 'no_text', value: 'Error' } as const;
  expect([true, false].map((isWhole) => isMet(check, { url: '', lines: ['Fine'], isWhole }))).toEqual([true, false]);
});
