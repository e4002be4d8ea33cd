import type { Binary, Collection, Db } from 'mongodb';
import type { Logger } from 'pino';
import { guarded } from './faults.ts';
import { currentFormat, type Format, refuseNewer } from './formats.ts';
import { mongoAccounts } from './mongo-accounts.ts';
import { mongoChunks } from './mongo-chunks.ts';
import { MongoCollection } from './mongo-collection.ts';
import { MongoConnection } from './mongo-connection.ts';
import { MongoEmbeddings } from './mongo-embeddings.ts';
import { finishReplacing, replaceCollections } from './mongo-replace.ts';
import {
  type AccountsDatabase,
  collectionNames,
  type Contents,
  type Frames,
  makeCollections,
  type Store,
  type StoredFrame,
} from './store.ts';

interface FrameRow {
  _id: string;
  ownerId: string;
  parentId: string;
  jpeg: Binary;
}

export async function openMongoStore(
  uri: string,
  log: Logger,
  { format = currentFormat, signInMilliseconds = 30_000 } = {},
): Promise<Store> {
  const connection = new MongoConnection(await import('mongodb'), uri, log);
  return connection.open<Store>(async () => {
    await claimFormat(connection.db, format);
    await finishReplacing(connection.db);
    const { db, reach } = connection;
    const contents = await prepareContents(connection, format);
    return {
      ...contents,
      readAll: (read): Promise<void> => read(contents),
      replaceAll: (fill): Promise<void> =>
        reach(() => replaceCollections(db, async (prefix) => fill(await prepareContents(connection, format, prefix)))),
      async ping(): Promise<void> {
        await reach(() => db.command({ ping: 1 }));
      },
      close: (): Promise<void> => connection.close(),
    };
  }, signInMilliseconds);
}

/** Before anything else is written, so that from here on an older release refuses the store. */
async function claimFormat(db: Db, format: Format): Promise<void> {
  const before = await db
    .collection<{ _id: string; version: number }>('store')
    .findOneAndUpdate({ _id: 'format' }, { $max: { version: format.version } }, { upsert: true });
  refuseNewer('MONGODB_URI', before?.version ?? 0, format);
}

async function prepareContents(connection: MongoConnection, format: Format, prefix = ''): Promise<Contents> {
  const { driver, reach } = connection;
  const db: Pick<Db, 'collection'> = { collection: (name) => connection.db.collection(prefix + name) };
  const collections = makeCollections((name) =>
    guarded(new MongoCollection(db.collection(name), name, format, reach), reach),
  );
  const frames = db.collection<FrameRow>('frames');
  const embeddings = new MongoEmbeddings(db.collection('embeddings'), driver);
  await Promise.all([
    ...collectionNames.map((name) => collections[name].prepare()),
    frames.createIndex('parentId'),
    embeddings.prepare(),
  ]);
  return {
    ...collections,
    frames: guarded(mongoFrames(frames, driver), reach),
    chunks: guarded(await mongoChunks(db.collection('chunks'), driver), reach),
    embeddings: guarded(embeddings, reach),
    accountsDatabase: (options): Promise<AccountsDatabase> => mongoAccounts(db, reach, options),
  };
}

function mongoFrames(rows: Collection<FrameRow>, driver: MongoConnection['driver']): Frames {
  return {
    async put({ id, ownerId, parentId, jpeg }): Promise<void> {
      await rows.replaceOne(
        { _id: { $eq: id } },
        { ownerId, parentId, jpeg: new driver.Binary(jpeg) },
        { upsert: true },
      );
    },
    async read(ownerId, id): Promise<Uint8Array | undefined> {
      return (await rows.findOne({ _id: { $eq: id }, ownerId: { $eq: ownerId } }))?.jpeg.value();
    },
    async removeOf(parentId): Promise<void> {
      await rows.deleteMany({ parentId: { $eq: parentId } });
    },
    async page(after, limit): Promise<StoredFrame[]> {
      const found = await rows.find({ _id: { $gt: after } }, { sort: '_id', limit }).toArray();
      return found.map(({ _id, ownerId, parentId, jpeg }) => ({ id: _id, ownerId, parentId, jpeg: jpeg.value() }));
    },
  };
}
