import { SettingsError, type StoredToken } from '@watch-and-learn/contracts';
import * as driver from 'mongodb';
import { pino } from 'pino';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { hasPrograms } from '../../../../test/support/programs.ts';
import { type Mongo, startMongo } from '../../../../test/support/servers.ts';
import { createTestAuth } from '../../../../test/support/stores.ts';
import { type EmbeddingRow, MongoEmbeddings } from './mongo-embeddings.ts';
import { openMongoStore } from './mongo-store.ts';
import { collectionNames, indexes } from './store.ts';

const password = 'hunter2-hunter2';
const patiently = { timeout: 20_000 };
const token = { id: 'a', ownerId: 'ann', name: '' } as StoredToken;

describe.runIf(hasPrograms("MongoDB's faults and indexes", 'mongod'))('MongoDB', { timeout: 60_000 }, () => {
  let server: Mongo;
  let logged: string;
  const log = pino({}, { write: (line) => void (logged += line) });
  const open = async (uri: string) => {
    const store = await openMongoStore(uri, log);
    onTestFinished(() => store.close());
    return store;
  };
  const inspect = (uri: string) => {
    const client = new driver.MongoClient(uri);
    onTestFinished(() => client.close());
    return client.db();
  };
  beforeAll(async () => void (server = await startMongo()), 60_000);
  beforeEach(() => void (logged = ''));
  afterAll(() => server.remove());

  test('every indexed list is read from its index, in order', async () => {
    const uri = server.newDatabase();
    const [store, db] = [await open(uri), inspect(uri)];
    const lists = collectionNames.flatMap((name) =>
      indexes[name].map((fields) => ({ name, fields: fields as string[] })),
    );
    for (const { name, fields } of lists) {
      const docs = Array.from({ length: 8 }, (_, index) => ({
        id: `${index}${fields.join()}`,
        ...Object.fromEntries(fields.map((field) => [field, index === 3 ? fields.join() : 'other'])),
      }));
      await Promise.all(docs.map((doc) => store[name].insert(doc as never)));
    }
    await db.command({ profile: 2 });
    for (const { name, fields } of lists) {
      const where = Object.fromEntries(fields.map((field) => [field, fields.join()]));
      await store[name].find({ where, newestFirst: true, after: '9', limit: 5 });
    }
    const reads = await db.collection('system.profile').find({ op: 'query' }).toArray();
    expect(reads.map(({ docsExamined, hasSortStage }) => [docsExamined, hasSortStage])).toEqual(
      lists.map(() => [1, undefined]),
    );
  });

  test('uses the database watch-and-learn when the address names none', async () => {
    const uri = `mongodb://127.0.0.1:${server.port}/`;
    await (await open(`${uri}?appName=a/b`)).tokens.insert(token);
    expect(await inspect(`${uri}watch-and-learn`).collection('tokens').countDocuments()).toBe(1);
  });

  test.each([
    ['stop', 'start'],
    ['freeze', 'thaw'],
  ] as const)('after a %s every call is refused as unavailable, and nothing saved is lost', async (away, back) => {
    const store = await open(server.newDatabase());
    const { adapter } = await (await createTestAuth(store)).$context;
    await store.tokens.insert(token);
    await server[away]();
    const calls = await Promise.allSettled([
      store.ping(),
      store.tokens.get('a'),
      ...Array.from({ length: 100 }, () => store.tokens.update('a', (doc) => doc)),
      store.frames.read('ann', 'f'),
      store.embeddings.nearest('ann', { model: 'm', vector: [1] }, 1),
      adapter.count({ model: 'user' }),
    ]);
    await server[back]();
    expect(calls.filter((call) => call.status !== 'rejected' || call.reason.code !== 'unavailable')).toEqual([]);
    await expect.poll(() => store.tokens.get('a'), patiently).toEqual(token);
  });

  test('waits at start for the server and then for its user, and says why without the password', async () => {
    const uri = server.newDatabase();
    await server.stop();
    const opening = open(uri.replace('//', `//ann:${password}@`));
    await expect.poll(() => logged, patiently).toContain('ECONNREFUSED');
    await server.start();
    await expect.poll(() => logged, patiently).toContain('Authentication failed');
    await inspect(uri).command({ createUser: 'ann', pwd: password, roles: ['readWrite'] });
    expect(await (await opening).tokens.insert(token)).toBe(true);
    expect(logged).not.toContain(password);
  });

  test.each([
    ['a password that stays wrong', `//bob:${password}@`, ''],
    ['an unescaped password', `//bob:${password}@:/@`, ''],
    ['an unknown option', `//bob:${password}@`, '?colour=red'],
  ])('%s is an error in the settings', async (_, start, end) => {
    const uri = server.newDatabase().replace('//', start) + end;
    const error = await openMongoStore(uri, log, { signInMilliseconds: 100 }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(SettingsError);
    expect(error.message).toContain('MONGODB_URI');
    expect(error.message + logged).not.toContain(password);
  });

  test('refuses a document that is too large, and keeps the one before', async () => {
    const { tokens } = await open(server.newDatabase());
    const large = { ...token, name: 'x'.repeat(10 * 2 ** 20) };
    await tokens.insert(large);
    await expect(tokens.update('a', (doc) => ({ ...doc, name: doc.name + doc.name }))).rejects.toMatchObject({
      code: 'too_large',
    });
    expect((await tokens.get('a'))?.name.length).toBe(large.name.length);
  });

  describe('with $vectorSearch, whose answers are scripted here', () => {
    async function searching(answer: () => string[]) {
      const rows = inspect(server.newDatabase()).collection<EmbeddingRow>('embeddings');
      const created = vi.spyOn(rows, 'createSearchIndex').mockResolvedValue('');
      const searched = vi
        .spyOn(rows, 'aggregate')
        .mockReturnValue({ toArray: async () => answer().map((_id) => ({ _id })) } as never);
      const embeddings = new MongoEmbeddings(rows, driver);
      const put = (id: string, y: number, ownerId = 'ann') =>
        embeddings.put({ id, ownerId }, { model: 'm', vector: [1, y] });
      await Promise.all([put('first', 1), put('second', 2), put('third', 3), put('foreign', 0, 'bob')]);
      await rows.updateMany({}, { $set: { writtenAt: new Date(0) } });
      return { created, searched, put, nearest: () => embeddings.nearest('ann', { model: 'm', vector: [1, 0] }, 2) };
    }

    test('ranks what the index suggests, and what is too new for it', async () => {
      const { created, searched, put, nearest } = await searching(() => ['third', 'second']);
      expect(await nearest()).toEqual(['second', 'third']);
      await put('new', 0);
      expect(await nearest()).toEqual(['new', 'second']);
      expect(created.mock.calls).toMatchObject([
        [{ definition: { fields: [{ numDimensions: 2 }, { path: 'ownerId' }, { path: 'model' }] } }],
      ]);
      expect(searched.mock.calls[0]![0]![0]!.$vectorSearch).toMatchObject({
        index: created.mock.calls[0]![0].name,
        filter: { ownerId: { $eq: 'ann' }, model: { $eq: 'm' } },
      });
    });

    test.each([
      ['is missing', () => []],
      ['is partly built', () => ['third']],
      ["names a deleted routine and someone else's", () => ['deleted', 'foreign']],
      [
        'fails',
        () => {
          throw new driver.MongoServerError({ message: 'The index is being built.' });
        },
      ],
    ])('compares everything when the index %s', async (_, answer) => {
      expect(await (await searching(answer)).nearest()).toEqual(['first', 'second']);
    });
  });
});
