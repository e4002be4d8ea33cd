import { PassThrough, Readable, Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { Db } from 'mongodb';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createTestAuth, type Place, storeKinds, testAuthOptions } from '../../../../../test/support/stores.ts';
import { currentFormat, type Format } from '../formats.ts';
import { collectionNames, type Store } from '../store.ts';
import { backUp } from './back-up.ts';
import { restore } from './restore.ts';

const kinds = await storeKinds('The backup tests');
const ann = { email: 'ann@example.com', name: 'Ann', password: 'a long password' };
const text = 'line\nbreaks\u2028and\u2029\u0000 \ud800 日本';

async function open(place: Place, format?: Format) {
  const store = await place.open(format);
  onTestFinished(() => store.close());
  return store;
}

async function fill(store: Store) {
  const auth = await createTestAuth(store, { emailAndPassword: { enabled: true, autoSignIn: false } });
  const { user } = await auth.api.signUpEmail({ body: ann });
  const ownerId = user.id;
  // A restore leaves these as they are: an API token, a paused schedule and a whole file.
  const kept = { kind: 'api', paused: true, occurrences: [], unreported: [], state: 'whole', chunks: 0 };
  await Promise.all(collectionNames.map((name) => store[name].insert({ id: name, ownerId, text, ...kept } as never)));
  const jpeg = (index: number) => Uint8Array.from({ length: index === 29 ? 70_000 : 10 }, (_, at) => at * index);
  await Promise.all(
    Array.from({ length: 30 }, (_, index) =>
      store.frames.put({ id: `f${index}`, ownerId, parentId: 'p', jpeg: jpeg(index) }),
    ),
  );
  await store.embeddings.put({ id: 'routines', ownerId }, { model: 'm', vector: [0.1, -2] });
  return user;
}

async function archiveOf(store: Store) {
  const output = new PassThrough();
  return (await Promise.all([buffer(output), backUp(store, testAuthOptions, output)]))[0];
}
const linesOf = (archive: Buffer) => gunzipSync(archive).toString().trimEnd().split('\n');
/** MongoDB leaves out an account's empty field, where SQLite has null. */
const contentsOf = async (store: Store) =>
  linesOf(await archiveOf(store))
    .slice(1)
    .map((line) => JSON.parse(line, (_, value) => value ?? undefined));
const edited = (archive: Buffer, edit: (lines: string[]) => string[]) =>
  gzipSync(`${edit(linesOf(archive)).join('\n')}\n`);
const restoreInto = (store: Store, archive: Buffer, options = {}) =>
  restore(store, testAuthOptions, Readable.from([archive]), options);

const sample = await (async () => {
  const store = await kinds[0]!.newPlace().open();
  await fill(store);
  return archiveOf(store).finally(() => store.close());
})();

describe.each(kinds)('$name', { timeout: 60_000 }, ({ name, newPlace }) => {
  test.each(kinds)('moves everything to $name, in place of its first administrator', async (target) => {
    const [from, to] = [await open(newPlace()), await open(target.newPlace())];
    const user = await fill(from);
    const auth = await createTestAuth(to);
    await auth.api.signUpEmail({ body: { ...ann, password: 'another password' } });
    await restoreInto(to, await archiveOf(from));

    expect(await contentsOf(to)).toEqual(await contentsOf(from));
    expect((await auth.api.signInEmail({ body: ann })).user).toMatchObject({ id: user.id, createdAt: user.createdAt });
    expect(await to.routines.find({ where: { ownerId: user.id } })).toMatchObject([{ text }]);
    expect((await to.frames.read(user.id, 'f29'))?.slice(0, 3).join()).toBe('0,29,58');
    expect(await to.embeddings.nearest(user.id, { model: 'm', vector: [1, 1] }, 1)).toEqual(['routines']);
    await expect((await auth.$context).adapter.create({ model: 'user', data: ann })).rejects.toThrow(
      /unique|duplicate/i,
    );
  });

  test('refuses an archive that is cut, damaged or newer, changes nothing, and then takes a good one', async () => {
    const place = newPlace();
    const store = await open(place);
    await (await createTestAuth(store)).api.signUpEmail({ body: ann });
    const before = [await contentsOf(store), await place.describe()];
    const replacing = (from: string, to: string) =>
      edited(sample, (lines) => lines.map((line) => line.replace(from, to)));
    const refusals: [Buffer, string][] = [
      [Buffer.alloc(0), 'cut short'],
      [Buffer.from('SQLite format 3'), 'no backup'],
      [sample.subarray(0, -1), 'cut short'],
      [edited(sample, (lines) => lines.slice(0, -1)), 'entries are missing'],
      [replacing(`"format":${currentFormat.version}`, '"format":999'), 'newer release'],
      [replacing('"version":2', '"version":3'), 'newer release'],
      [replacing('"collection":"runs"', '"collection":"constructor"'), 'collection "constructor"'],
      [replacing('"emailVerified"', '"shoeSize"'), 'user.shoeSize'],
    ];
    for (const [archive, reason] of refusals) await expect(restoreInto(store, archive)).rejects.toThrow(reason);
    expect([await contentsOf(store), await place.describe()]).toEqual(before);
    expect(await restoreInto(store, sample)).toBe(linesOf(sample).length - 2);
  });

  test("replaces users' data only when told to, and never under a live session", async () => {
    const store = await open(newPlace());
    await store.sessions.insert({ id: 'mine', status: 'ready' } as never);
    await expect(restoreInto(store, sample)).rejects.toThrow("users' data (sessions: 1)");
    await expect(restoreInto(store, sample, { replace: true })).rejects.toThrow('live sessions');
    await store.sessions.update('mine', (session) => ({ ...session, status: 'ended' }));
    await restoreInto(store, sample, { replace: true });
    expect(await store.sessions.find({ where: {} })).toMatchObject([{ id: 'sessions' }]);
  });

  test('brings back API tokens, but no sign-in or link', async () => {
    const [from, to] = [await open(newPlace()), await open(newPlace())];
    await fill(from);
    const lasting = await contentsOf(from);
    await (await createTestAuth(from)).api.signInEmail({ body: ann });
    for (const kind of ['link', 'invitation', 'reset']) await from.tokens.insert({ id: kind, kind } as never);
    expect(await contentsOf(from)).toHaveLength(lasting.length + 4);
    await restoreInto(to, await archiveOf(from));
    expect(await contentsOf(to)).toEqual(lasting);
  });

  test('migrates the documents of an older backup', async () => {
    const version = currentFormat.version + 1;
    const format: Format = {
      version,
      migrations: [{ to: version, collection: 'tokens', change: (doc) => ({ ...doc, hash: 'new' }) }],
    };
    const store = await open(newPlace(), format);
    await restoreInto(store, sample, { format });
    expect(await store.tokens.count({ hash: 'new' })).toBe(1);
  });

  test('a backup taken while people sign up can be restored', async () => {
    const place = newPlace();
    const [service, reader] = [await open(place), await open(place)];
    await fill(service);
    const { internalAdapter } = await (await createTestAuth(service)).$context;
    const chunks: Buffer[] = [];
    const output = new Writable({ write: (chunk, _, done) => (chunks.push(chunk), done()) });
    let done = false;
    const backingUp = backUp(reader, testAuthOptions, output).finally(() => (done = true));
    for (let count = 0; !done; count++) {
      await internalAdapter.createSession(
        (await internalAdapter.createUser({ email: `${count}@example.com`, name: '' })).id,
      );
      await new Promise(setImmediate);
    }
    expect(await restoreInto(await open(kinds[0]!.newPlace()), Buffer.concat(chunks))).toBe(await backingUp);
  });

  if (name !== 'MongoDB') return;

  test('a restore that dies while its collections take their names is finished by the next start', async () => {
    const place = newPlace();
    const { prototype } = Db;
    const { renameCollection } = prototype;
    const dying = vi.spyOn(prototype, 'renameCollection').mockRejectedValue(new Error('died'));
    dying.mockImplementationOnce(renameCollection);
    await expect(restoreInto(await open(place), sample)).rejects.toThrow('died');
    dying.mockRestore();
    const [store] = await Promise.all([open(place), open(place)]);
    expect(await contentsOf(store)).toHaveLength(linesOf(sample).length - 1);
    expect((await place.describe()).join()).not.toContain('staged');
  });

  test('a restore that hangs is not in the way of the next, and changes nothing if it wakes', async () => {
    const place = newPlace();
    const [store, other] = [await open(place), await open(place)];
    const [began, wake] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    const hanging = other.replaceAll(async () => (began.resolve(), wake.promise));
    await began.promise;
    await restoreInto(store, sample);
    wake.resolve();
    await expect(hanging).rejects.toThrow('Another restore');
    expect(await contentsOf(store)).toHaveLength(linesOf(sample).length - 1);
  });
});
