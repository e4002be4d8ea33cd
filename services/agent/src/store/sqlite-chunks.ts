import type { DatabaseSync } from 'node:sqlite';
import type { Chunks } from './store.ts';

export function sqliteChunks(db: DatabaseSync): Chunks {
  db.exec(`
    CREATE TABLE IF NOT EXISTS chunks (
      file TEXT NOT NULL, place INTEGER NOT NULL, owner TEXT NOT NULL, size INTEGER NOT NULL, bytes BLOB NOT NULL,
      PRIMARY KEY (file, place));
    CREATE INDEX IF NOT EXISTS chunks_by_owner ON chunks (owner, file, size)`);
  return {
    async put({ fileId, index, ownerId, bytes }): Promise<void> {
      db.prepare('REPLACE INTO chunks VALUES (?, ?, ?, ?, ?)').run(fileId, index, ownerId, bytes.length, bytes);
    },
    async read(fileId, index): Promise<Uint8Array | undefined> {
      const row = db.prepare('SELECT bytes FROM chunks WHERE file = ? AND place = ?').get(fileId, index);
      return row?.bytes as Uint8Array | undefined;
    },
    async bytesOf(ownerId, exceptFileId): Promise<number> {
      const sum = db.prepare('SELECT total(size) AS size FROM chunks WHERE owner = ? AND file != ?');
      return Number(sum.get(ownerId, exceptFileId)?.size);
    },
    async removeOf(fileId): Promise<void> {
      db.prepare('DELETE FROM chunks WHERE file = ?').run(fileId);
    },
  };
}
