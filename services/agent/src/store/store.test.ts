import type { StoredToken } from '@watch-and-learn/contracts';
import * as fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { createTestAuth, type Place, storeKinds } from '../../../../test/support/stores.ts';
import { listOwned } from './paging.ts';
import type { Store } from './store.ts';

const token = (id: string, fields: Partial<StoredToken> = {}): StoredToken => ({
  id,
  ownerId: 'ann',
  kind: 'api',
  name: '',
  hash: id,
  createdAt: '2026-01-01T00:00:00.000Z',
  ...fields,
});
const ids = (docs: { id: string }[]) => docs.map(({ id }) => id);

describe.each(await storeKinds('The store tests'))('$name', ({ newPlace }) => {
  let open: Place['open'];
  let store: Store;
  beforeEach(async () => {
    ({ open } = newPlace());
    store = await open();
  });
  afterEach(() => store.close());

  test('keeps a document whole across reopening, and refuses its id twice', async () => {
    const doc = token('a', { name: `'; DROP TABLE tokens; -- "é" 日本 \u0000 $ne` });
    expect(await store.tokens.insert(doc)).toBe(true);
    expect(await store.tokens.insert(token('a'))).toBe(false);
    await store.close();
    store = await open();
    expect(await store.tokens.get('a')).toEqual(doc);
    expect(await store.tokens.get('b')).toBeUndefined();
  });

  test('finds by value, by list, by difference and by time', async () => {
    await store.tokens.insert(token('c', { expiresAt: '2026-03-01' }));
    await store.tokens.insert(token('a', { ownerId: 'bob', expiresAt: '2026-01-01' }));
    await store.tokens.insert(token('b', { kind: 'link' }));
    const find = async (where: object) => ids(await store.tokens.find({ where }));
    expect(await find({ ownerId: 'ann' })).toEqual(['b', 'c']);
    expect(await find({ ownerId: 'ann', kind: 'api' })).toEqual(['c']);
    expect(await find({ hash: ['a', 'c', 'x'] })).toEqual(['a', 'c']);
    expect(await find({ expiresAt: { not: '2026-01-01' } })).toEqual(['b', 'c']);
    expect(await find({ expiresAt: { before: '2026-02-01' } })).toEqual(['a']);
    await store.tokens.remove({ ownerId: 'ann' });
    expect(await find({})).toEqual(['a']);
  });

  test('never treats an undefined condition as no condition', async () => {
    await store.tokens.insert(token('a'));
    await expect(store.tokens.find({ where: { ownerId: undefined } })).rejects.toThrow('ownerId');
    await expect(store.tokens.remove({ ownerId: undefined })).rejects.toThrow('ownerId');
  });

  test('loses none of many updates at once, and leaves a declined one alone', async () => {
    await store.tokens.insert(token('a'));
    await Promise.all(
      Array.from({ length: 30 }, () => store.tokens.update('a', (doc) => ({ ...doc, name: `${doc.name}x` }))),
    );
    expect(await store.tokens.update('a', () => undefined)).toBeUndefined();
    expect(await store.tokens.update('missing', (doc) => doc)).toBeUndefined();
    expect((await store.tokens.get('a'))?.name).toHaveLength(30);
  });

  test("pages through one owner's documents, newest first, unmoved by new ones", async () => {
    for (const id of 'abcd') await store.tokens.insert(token(id));
    await store.tokens.insert(token('bb', { ownerId: 'bob' }));
    const first = await listOwned(store.tokens, 'ann', { limit: 2 }, { kind: undefined });
    await store.tokens.insert(token('e'));
    const second = await listOwned(store.tokens, 'ann', { limit: 2, cursor: first.next! });
    expect([ids(first.items), ids(second.items), second.next]).toEqual([['d', 'c'], ['b', 'a'], null]);
  });

  test('gives a frame to its owner only, until its parent goes', async () => {
    await store.frames.put({ id: 'f', ownerId: 'ann', parentId: 'p', jpeg: Uint8Array.of(255, 0, 216) });
    expect([...(await store.frames.read('ann', 'f'))!]).toEqual([255, 0, 216]);
    expect(await store.frames.read('bob', 'f')).toBeUndefined();
    await store.frames.removeOf('p');
    expect(await store.frames.read('ann', 'f')).toBeUndefined();
  });

  test("ranks an owner's embeddings of one model by angle, not length", async () => {
    const put = (id: string, vector: number[], ownerId = 'ann', model = 'm') =>
      store.embeddings.put({ id, ownerId }, { model, vector });
    await put('long', [9, 9]);
    await put('near', [0.1, 0.01]);
    await put('far', [0, 1]);
    await put('foreign', [1, 0], 'bob');
    await put('older', [1, 0], 'ann', 'another model');
    const nearest = () => store.embeddings.nearest('ann', { model: 'm', vector: [1, 0] }, 2);
    expect(await nearest()).toEqual(['near', 'long']);
    await store.embeddings.remove('near');
    expect(await nearest()).toEqual(['long', 'far']);
  });

  test('gives back what JSON would, whatever the keys, text or depth', async () => {
    const deep = JSON.parse(`${'{"a":['.repeat(200)}1${']}'.repeat(200)}`);
    const awkward = JSON.parse('{"__proto__":"p","a.b":"c","$set":{"$ne":null},"":"","\\u0000":"\\ud800","_id":"x"}');
    const values = fc.sample(fc.jsonValue({ stringUnit: 'binary' }), { seed: 1, numRuns: 50 });
    const doc = { ...token('a', { name: '\udc00\u0000', expiresAt: undefined }), ...awkward, deep, values, none: null };
    await store.tokens.insert(doc);
    expect(JSON.stringify(await store.tokens.get('a'))).toBe(JSON.stringify(doc));
    await store.tokens.update('a', (current) => ({ ...current, hash: '$name' }));
    const [found] = await store.tokens.find({ where: { hash: '$name' } });
    expect(JSON.stringify(found)).toBe(JSON.stringify({ ...doc, hash: '$name' }));
    expect(found).not.toHaveProperty('expiresAt');
  });

  test('matches text exactly, however long, and never as an operator', async () => {
    const names = ['$ne', '.*', 'A', 'a', `${'x'.repeat(5000)}1`, `${'x'.repeat(5000)}2`];
    for (const [index, name] of names.entries()) await store.tokens.insert(token(String(index), { name }));
    for (const [index, name] of names.entries()) {
      expect(ids(await store.tokens.find({ where: { name } }))).toEqual([String(index)]);
    }
    const operator = { $ne: '' } as never;
    await expect(store.tokens.find({ where: { name: operator } })).rejects.toThrow();
    expect(await store.tokens.get(operator).catch(() => undefined)).toBeUndefined();
  });

  test('counts, and agrees on missing fields, empty lists and a limit of none', async () => {
    await store.tokens.insert(token('a'));
    await store.tokens.insert(token('b', { expiresAt: '2026-01-01' }));
    const wheres = [{}, { expiresAt: null }, { hash: [] }, { id: ['b', 'c'] }];
    expect(await Promise.all(wheres.map((where) => store.tokens.count(where)))).toEqual([2, 1, 0, 1]);
    expect(await store.tokens.find({ where: {}, limit: 0 })).toEqual([]);
  });

  test('plucks one field of each match', async () => {
    await store.tokens.insert(token('a'));
    await store.tokens.insert(token('b', { expiresAt: '2026-01-01' }));
    await store.tokens.insert(token('c', { expiresAt: '2027-01-01' }));
    const plucked = await store.tokens.pluck({ id: ['a', 'b'] }, 'expiresAt');
    expect(Object.fromEntries(plucked)).toStrictEqual({ a: undefined, b: '2026-01-01' });
  });

  test('loses no update when several replicas change one document, or when one change throws', async () => {
    const replicas = [store, await open(), await open(), await open()];
    onTestFinished(async () => void (await Promise.all(replicas.slice(1).map((replica) => replica.close()))));
    await store.tokens.insert(token('a'));
    const broken = store.tokens.update('a', () => expect.unreachable('broke')).catch(String);
    const updates = replicas.flatMap(({ tokens }) =>
      Array.from({ length: 50 }, () => tokens.update('a', (doc) => ({ ...doc, name: `${doc.name}x` }))),
    );
    expect(new Set((await Promise.all(updates)).map((doc) => doc?.name)).size).toBe(200);
    expect((await store.tokens.get('a'))?.name).toHaveLength(200);
    expect(await broken).toContain('broke');
  });

  test("a failure in the sign-in library's work undoes no other request's write", async () => {
    const { adapter } = await (await createTestAuth(store)).$context;
    const failing = adapter.transaction(async () => {
      await store.tokens.insert(token('a'));
      throw new Error('broke');
    });
    await expect(failing).rejects.toThrow('broke');
    expect(await store.tokens.get('a')).toBeDefined();
  });

  test('replicas that start together on an empty store make one account of one address, which signs in', async () => {
    const place = newPlace();
    const replicas = await Promise.all([place.open(), place.open(), place.open()]);
    onTestFinished(async () => void (await Promise.all(replicas.map((replica) => replica.close()))));
    const first = await createTestAuth(replicas[0]);
    const auths = [first, ...(await Promise.all(replicas.slice(1).map((replica) => createTestAuth(replica))))];
    const body = { email: 'ann@example.com', name: 'Ann', password: 'a long password' };
    const users = await Promise.allSettled(
      auths.map(async (auth) => (await auth.$context).adapter.create({ model: 'user', data: body })),
    );
    expect(users.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);

    const bob = { ...body, email: 'bob@example.com' };
    await first.api.signUpEmail({ body: bob });
    const { headers } = await auths[1]!.api.signInEmail({ body: bob, returnHeaders: true });
    const session = await auths[2]!.api.getSession({ headers: { cookie: headers.getSetCookie()[0]!.split(';')[0]! } });
    expect(session?.user).toMatchObject({ email: bob.email, createdAt: expect.any(Date), emailVerified: false });
  });
});
