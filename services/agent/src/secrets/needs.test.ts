import type { SecretKind, Target } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import { kindFor } from './needs.ts';

test.each<[string | undefined, Target['attributes'], SecretKind]>([
  ['Verification code', { type: 'password' }, 'totp'],
  ['Enter code', { type: 'text', name: 'credentials.passcode' }, 'totp'],
  ['6-digit passcode', { type: 'password' }, 'totp'],
  ['Password', { type: 'password', name: 'credentials.passcode' }, 'password'],
  ['Password (with a digit)', { type: 'password' }, 'password'],
  [undefined, { type: 'password', name: 'code' }, 'password'],
  ['Access code', { type: 'password' }, 'other'],
  ['Security code', { type: 'password' }, 'other'],
])('%s %j takes a %s', (label, attributes, kind) => {
  expect(kindFor({ tag: 'input', label, attributes })).toBe(kind);
});
