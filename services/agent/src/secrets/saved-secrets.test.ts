import { expect, onTestFinished, test } from 'vitest';
import { openSqliteStore } from '../store/sqlite-store.ts';
import { Keyring } from './keyring.ts';
import { SavedSecrets } from './saved-secrets.ts';

function setUp() {
  const store = openSqliteStore(':memory:');
  onTestFinished(() => store.close());
  return (...keys: string[]) => new SavedSecrets(store.secrets, new Keyring(keys));
}

const password = { name: 'password', origin: 'https://wiki.test', value: 'first-k3y' };

test('known secrets are decrypted again only once one has changed', async () => {
  const secrets = setUp()('key');
  const { id } = await secrets.create('ann', password);
  const known = await secrets.known('ann');
  expect(await secrets.known('ann', known)).toBe(known);
  await secrets.replace('ann', id, 'second-k3y');
  expect((await secrets.known('ann', known)).redact('first-k3y second-k3y')).toBe('first-k3y [secret]');
});

test('secrets move to the first key, and those whose key is missing are counted and kept', async () => {
  const withKeys = setUp();
  const { id } = await withKeys('old').create('ann', password);
  const lost = await withKeys('lost').create('bob', password);
  expect(await withKeys('new', 'old').reseal(new AbortController().signal)).toBe(1);
  expect(await withKeys('new').forTyping('ann', id)).toMatchObject({ value: password.value });
  expect(await withKeys('lost').forTyping('bob', lost.id)).toMatchObject({ value: password.value });
});
