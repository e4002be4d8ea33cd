import { profileLimits, type ProfileChange } from '@watch-and-learn/contracts';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { Keyring } from '../secrets/keyring.ts';
import { openSqliteStore } from '../store/sqlite-store.ts';
import type { Store } from '../store/store.ts';
import { Profiles } from './profiles.ts';

const keyring = new Keyring(['a key']);
let store: Store;
let profiles: Profiles;

beforeEach(async () => {
  store = await openSqliteStore(':memory:');
  profiles = new Profiles(store.profiles, keyring);
});
afterEach(() => store.close());

const set = (seq: number, value: string, id = 'token'): ProfileChange => ({
  seq,
  kind: 'set',
  entry: { id, site: 'bank', value },
});
const values = async () => profiles.entriesOf(await profiles.owned('ann', 'work')).map(({ value }) => value);

test("a change that comes again, as from a second replica, does not undo another session's", async () => {
  const profile = await profiles.open('ann', 'work');
  await profiles.save(profile, 'one', [set(1, 'old')]);
  await profiles.save(profile, 'two', [set(1, 'new')]);
  await profiles.save(profile, 'one', [set(1, 'old')]);
  expect(await values()).toEqual(['new']);
});

test("a deleted profile's session saves nothing into a new one of the same name", async () => {
  const deleted = await profiles.open('ann', 'work');
  await profiles.remove(deleted);
  expect(await profiles.save(deleted, 'one', [set(1, 'x')])).toBe(false);
  await profiles.open('ann', 'WORK');
  expect(await profiles.save(deleted, 'one', [set(1, 'x')])).toBe(false);
  expect(await values()).toEqual([]);
});

test('a full profile keeps its sign-in, and fits a MongoDB document', async () => {
  const caches = Array.from({ length: 12 }, (_, index) => set(index + 1, 'é'.repeat(520_000), `cache ${index}`));
  await profiles.save(await profiles.open('ann', 'work'), 'one', [...caches, set(13, 'signed in')]);
  const stored = await profiles.owned('ann', 'work');
  expect(await values()).toContain('signed in');
  expect(stored.sites).toMatchObject([{ incomplete: true }]);
  expect(stored.bytes).toBeGreaterThan(0.99 * profileLimits.bytes);
  expect(JSON.stringify(stored).length).toBeLessThan(16 * 2 ** 20);
});

test('a profile in a later format is refused, and left as it is', async () => {
  const profile = await profiles.open('ann', 'work');
  const sealed = keyring.seal(JSON.stringify({ formatVersion: 2 }), `profile ${profile.id}`);
  await store.profiles.update(profile.id, (current) => ({ ...current, sealed }));
  await expect(profiles.save(profile, 'one', [set(1, 'x')])).rejects.toThrow('newer release');
  expect((await profiles.owned('ann', 'work')).sealed).toBe(sealed);
});

test('at the limit a new name is refused, and those in use still open and are listed in pages', async () => {
  for (let number = 0; number < profileLimits.perUser; number++) await profiles.open('ann', `p${number}`);
  await expect(profiles.open('ann', 'new')).rejects.toMatchObject({ code: 'too_many_profiles' });
  await profiles.checkRoom('ann', 'P1');
  const first = await profiles.list('ann', { limit: 60 });
  const second = await profiles.list('ann', { limit: 60, cursor: first.next! });
  expect(new Set([...first.items, ...second.items].map(({ name }) => name)).size).toBe(profileLimits.perUser);
  expect(second.next).toBeNull();
});
