import { expect, test } from 'vitest';
import { Vault } from './vault.ts';

const field = (label: string) => ({ tag: 'input', label, attributes: {} });

test('a repeated password has one name, which a username that equals it does not share', () => {
  const vault = new Vault();
  expect([
    vault.noteTyped('2', 'admin', field('Password')),
    vault.noteTyped('3', 'admin', field('Repeat password')),
    vault.noteTyped('1', 'admin', field('Username'), true),
  ]).toEqual(['password', 'password', 'username']);
});
