import type { Binary, Collection } from 'mongodb';
import type { MongoConnection } from './mongo-connection.ts';
import type { Chunks } from './store.ts';

interface ChunkRow {
  _id: string;
  fileId: string;
  ownerId: string;
  size: number;
  bytes: Binary;
}

export async function mongoChunks(rows: Collection<ChunkRow>, driver: MongoConnection['driver']): Promise<Chunks> {
  // The second holds all that `bytesOf` needs, so that no chunk is read for it.
  await rows.createIndexes([{ key: { fileId: 1 } }, { key: { ownerId: 1, fileId: 1, size: 1 } }]);
  return {
    async put({ fileId, index, ownerId, bytes }): Promise<void> {
      const row = { fileId, ownerId, size: bytes.length, bytes: new driver.Binary(bytes) };
      await rows.replaceOne({ _id: `${fileId}:${index}` }, row, { upsert: true });
    },
    async read(fileId, index): Promise<Uint8Array | undefined> {
      return (await rows.findOne({ _id: `${fileId}:${index}` }))?.bytes.value();
    },
    async bytesOf(ownerId, exceptFileId): Promise<number> {
      const sum = await rows
        .aggregate<{ size: number }>([
          { $match: { ownerId: { $eq: ownerId }, fileId: { $ne: exceptFileId } } },
          { $group: { _id: null, size: { $sum: '$size' } } },
        ])
        .toArray();
      return sum[0]?.size ?? 0;
    },
    async removeOf(fileId): Promise<void> {
      await rows.deleteMany({ fileId: { $eq: fileId } });
    },
  };
}
