import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { redactor, withSecretSlots } from './redaction.ts';

test('hides a secret as written, in an address and in a form', async () => {
  await fc.assert(
    fc.property(fc.string({ minLength: 8, unit: 'grapheme' }), (secret) => {
      const form = new URLSearchParams({ p: secret }).toString();
      fc.pre(secret === secret.trim());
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

test('a short number is hidden where it is called a secret, and is an ordinary number elsewhere', () => {
  const redact = redactor(['737']);
  const page = '- cell [ref=e1]: "737"\n- link "737"\nBoeing 737 http://a.test/orders/737?page=737';
  expect(redact(page)).toBe(page);
  expect(redact('737')).toBe('737');
  expect(redact('My CVV is 737, see ?cvv=737')).toBe('My CVV is [secret], see ?cvv=[secret]');
  expect(redact('- textbox "CVV" [ref=e2]:\n  - /placeholder: 000\n  - text: "737"')).toMatch(/text: "\[secret\]"$/);
  expect(withSecretSlots('Order 737 pens, CVV 737', new Map([['737', 'cvv']]), ['737'])).toEqual([
    'Order 737 pens, CVV ',
    { parameter: 'cvv' },
  ]);
});

test('hides a card number however it is grouped, and a secret in base64', () => {
  expect(redactor(['4111111111111111'])('4111 1111 1111 1111 or 4111-1111-1111-1111')).toBe('[secret] or [secret]');
  expect(redactor(['größer-7'])(Buffer.from('größer-7').toString('base64url'))).toBe('[secret]');
});

test('hides a secret that is partly or twice encoded, or escaped', () => {
  const secret = `a&b "c" ü\\'d`;
  const spellings = [
    `a%26b "c" %c3%bc\\'d`,
    encodeURIComponent(encodeURIComponent(secret)),
    JSON.stringify(secret).slice(1, -1),
    `a&amp;b &quot;c&quot; ü\\''d`,
  ];
  expect(spellings.map(redactor([secret]))).toEqual(Array(4).fill('[secret]'));
});

test('leniently, a password that is an everyday word is just that word', () => {
  const redact = redactor(['admin', 'password', 'swordfish'], { lenient: true });
  expect(redact('Open the admin page, and its password field')).toBe('Open the admin page, and its password field');
  expect(redact('The password is admin, not swordfish')).toBe('The password is [secret], not [secret]');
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

test.each(['https://hooks.test/in?token=k3y', 'key https://hooks.test/admin#k3y'])(
  'hides %s while a plain word is known too',
  (secret) => {
    expect(redactor(['admin', secret])(`Post to ${secret} as admin`)).toBe('Post to [secret] as [secret]');
  },
);
