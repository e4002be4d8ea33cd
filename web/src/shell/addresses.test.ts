import { expect, test } from 'vitest';
import { returnAddress, sessionAddress } from './addresses.ts';

const origin = 'http://127.0.0.1:3000';

test('signing in returns to the page that asked for it', () => {
  expect(returnAddress('/session/?id=a', origin)).toBe(`${origin}/session/?id=a`);
});

test.each(['https://other.test/', '//other.test', '/\\other.test', 'javascript:alert(1)', 'http://'])(
  'signing in never leaves for %s',
  (next) => expect(returnAddress(next, origin)).toBe('/'),
);

test('an id stays one query value', () => {
  expect(new URL(sessionAddress('a&b=/#?'), origin).searchParams.get('id')).toBe('a&b=/#?');
});
