import { expect, test } from 'vitest';
import { Keyring } from './keyring.ts';

const [older, newer] = ['a'.repeat(32), 'b'.repeat(32)];

test('opens what any of its keys sealed, and names a missing key', () => {
  const sealed = new Keyring([older]).seal('größer', 'ann');
  const both = new Keyring([newer, older]);
  expect(both.open(sealed, 'ann').toString()).toBe('größer');
  expect([both.isCurrent(sealed), both.isCurrent(both.seal('', 'ann'))]).toEqual([false, true]);
  expect(() => new Keyring([newer]).open(sealed, 'ann')).toThrow(/WL_ENCRYPTION_KEYS/);
});

test('opens nothing that was moved or changed, and seals no two alike', () => {
  const keyring = new Keyring([older]);
  const sealed = keyring.seal('swordfish', 'ann');
  expect(keyring.seal('swordfish', 'ann')).not.toBe(sealed);
  expect(() => keyring.open(sealed, 'bob')).toThrow();
  expect(() => keyring.open(sealed.slice(0, -4), 'ann')).toThrow();
});
