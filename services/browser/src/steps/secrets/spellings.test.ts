import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { redactor, withSecretSlots } from './spellings.ts';

test('hides a secret as written, in an address and in a form', () => {
  fc.assert(
    fc.property(fc.string({ minLength: 8, unit: 'grapheme' }), (secret) => {
      const form = new URLSearchParams({ p: secret }).toString();
      const hidden = redactor([secret])(`<${secret}> ?q=${encodeURIComponent(secret)}&${form}`);
      expect(hidden).toBe('<[secret]> ?q=[secret]&p=[secret]');
    }),
    { seed: 1 },
  );
});

test('a short secret leaves other text whole', () => {
  expect(redactor(['123'])('Code 123, order 41234')).toBe('Code [secret], order 41234');
  const snapshot = '- heading "Write a note"\n- textbox "PIN" [ref=e2]: a';
  expect(redactor(['a'])(snapshot)).toBe('- heading "Write a note"\n- textbox "PIN" [ref=e2]: [secret]');
});

test('hiding twice changes nothing', () => {
  const redact = redactor(['secret']);
  expect(redact(redact('my secret'))).toBe('my [secret]');
});

test('a description gets a slot for a secret', () => {
  const names = new Map([['p.ss(w)rd', 'password']]);
  expect(withSecretSlots('Sign in with p.ss(w)rd now', names)).toEqual([
    'Sign in with ',
    { parameter: 'password' },
    ' now',
  ]);
});

test('a password that is a plain word leaves addresses usable, but not their queries or sign-in parts', () => {
  const redact = redactor(['admin', 'k3y-77']);
  expect(redact('Open http://admin.test/admin/login?p=admin as admin')).toBe(
    'Open http://admin.test/admin/login?p=[secret] as [secret]',
  );
  expect(redact('http://ann:admin@site.test/')).toBe('http://ann:[secret]@site.test/');
  expect(redact('http://site.test/verify/k3y-77')).toBe('http://site.test/verify/[secret]');
});
