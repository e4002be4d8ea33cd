import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { storeFormatVersion, type StoredToken } from '@watch-and-learn/contracts';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { listOwned } from './paging.ts';
import { openSqliteStore } from './sqlite-store.ts';
import type { Store } from './store.ts';

let folder: string;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'wl-store-'))));
afterEach(() => rmSync(folder, { recursive: true }));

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

describe.each([{ name: 'SQLite', open: () => openSqliteStore(join(folder, 'store.sqlite')) }])('$name', ({ open }) => {
  let store: Store;
  beforeEach(() => void (store = open()));
  afterEach(() => store.close());

  test('keeps a document whole across reopening, and refuses its id twice', async () => {
    const doc = token('a', { name: `'; DROP TABLE tokens; -- "é" 日本 \u0000 $ne` });
    expect(await store.tokens.insert(doc)).toBe(true);
    expect(await store.tokens.insert(token('a'))).toBe(false);
    await store.close();
    store = open();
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
});

test('SQLite from a newer release is refused and left as it is', () => {
  const file = join(folder, 'store.sqlite');
  const db = new DatabaseSync(file);
  db.exec(`PRAGMA user_version = ${storeFormatVersion + 1}`);
  expect(() => openSqliteStore(file)).toThrow('newer release');
  expect(db.prepare('SELECT name FROM sqlite_schema').all()).toEqual([]);
  db.close();
});
