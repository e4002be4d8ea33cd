import type { StoredToken } from '@watch-and-learn/contracts';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createTestAuth, type Place, storeKinds } from '../../../../test/support/stores.ts';
import { currentFormat, type Format, type Migration } from './formats.ts';
import { indexes } from './store.ts';

const token = (id: string) => ({ id, ownerId: 'ann', name: id, hash: id }) as StoredToken;
const ids = Array.from({ length: 20 }, (_, index) => String(index).padStart(2, '0'));

/** It changes an indexed field, and doing it twice would show. */
const nameTheHash: Migration['change'] = (doc) => ({ ...doc, hash: `sha256:${doc.hash}` });
const after = ({ version, migrations }: Format, change: Migration['change']): Format => ({
  version: version + 1,
  migrations: [...migrations, { to: version + 1, collection: 'tokens', change }],
});
const next = after(currentFormat, nameTheHash);
const migrated = ids.map((id) => ({ ...token(id), hash: `sha256:${id}` }));

describe.each(await storeKinds('The format tests'))('$name', ({ newPlace }) => {
  async function open(place: Place, format?: Format) {
    const store = await place.open(format);
    onTestFinished(() => store.close());
    return store;
  }
  async function filled() {
    const place = newPlace();
    const old = await open(place);
    await Promise.all(ids.map((id) => old.tokens.insert(token(id))));
    return { place, old };
  }

  test('replicas that start together migrate each document once, and find it by its new value', async () => {
    const { place } = await filled();
    for (const { tokens } of await Promise.all([open(place, next), open(place, next), open(place, next)])) {
      expect(await tokens.find({ where: { hash: migrated.map(({ hash }) => hash) } })).toEqual(migrated);
    }
  });

  test('a migration that dies midway is finished by the next start, also of a later release', async () => {
    const { place } = await filled();
    const dying = after(currentFormat, (doc) => (doc.id === '10' ? expect.unreachable('died') : nameTheHash(doc)));
    await expect(place.open(dying)).rejects.toThrow('died');
    await expect(place.open()).rejects.toThrow('newer release');

    const remaining = vi.fn(nameTheHash);
    const { tokens } = await open(
      place,
      after(after(currentFormat, remaining), (doc) => ({ ...doc, name: doc.hash })),
    );
    expect(await tokens.find({ where: {} })).toEqual(migrated.map((doc) => ({ ...doc, name: doc.hash })));
    expect(remaining.mock.calls.length).toBeLessThan(ids.length);
  });

  test('during a rollout, an old replica changes no new document, and what it adds is read right', async () => {
    const { place, old } = await filled();
    const { tokens } = await open(place, next);
    await expect(old.tokens.update('00', (doc) => doc)).rejects.toMatchObject({ code: 'unavailable' });
    await old.tokens.insert(token('late'));
    expect((await tokens.get('late'))?.hash).toBe('sha256:late');
    expect(await (await open(place, next)).tokens.count({ hash: 'sha256:late' })).toBe(1);
  });

  test('an older release refuses a newer store, and adds nothing to it', async () => {
    const place = newPlace();
    await (await open(place, next)).tokens.insert(token('a'));
    const before = await place.describe();
    indexes.tokens.push(['name']);
    onTestFinished(() => void indexes.tokens.pop());
    await expect(place.open()).rejects.toThrow(
      /^(WL_DATA_DIR|MONGODB_URI) holds data in format \d+, from a newer release/,
    );
    expect(await place.describe()).toEqual(before);
  });

  test('a new collection, index, account field or account table appears in an existing store', async () => {
    const place = newPlace();
    const body = { email: 'ann@example.com', name: 'Ann', password: 'a long password' };
    const { user } = await (await createTestAuth(await open(place))).api.signUpEmail({ body });
    await place.drop('requests');
    indexes.tokens.push(['createdAt']);
    onTestFinished(() => void indexes.tokens.pop());

    const store = await open(place);
    expect(await store.requests.insert({ id: 'r', ownerId: 'ann', fingerprint: '', expiresAt: '' })).toBe(true);
    const { adapter } = await (
      await createTestAuth(store, {
        user: { additionalFields: { team: { type: 'string', required: false } } },
        plugins: [{ id: 'badges', schema: { badge: { fields: { title: { type: 'string', unique: true } } } } }],
      })
    ).$context;
    const where = [{ field: 'id', value: user.id }];
    expect(await adapter.update({ model: 'user', where, update: { team: 'Red' } })).toMatchObject({
      name: 'Ann',
      team: 'Red',
    });
    const award = () => adapter.create({ model: 'badge', data: { title: 'First' } });
    await award();
    await expect(award()).rejects.toThrow(/unique|duplicate/i);
    expect((await place.describe()).join('\n')).toMatch(/tokens.*createdAt/);
  });
});
