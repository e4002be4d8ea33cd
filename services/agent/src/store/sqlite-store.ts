import { DatabaseSync } from 'node:sqlite';
import type { BetterAuthOptions, DBAdapter } from 'better-auth';
import { getAdapter } from 'better-auth/db/adapter';
import { getMigrations } from 'better-auth/db/migration';
import { guarded, storeFull } from './faults.ts';
import { currentFormat, type Format, refuseNewer } from './formats.ts';
import { nearestIds } from './similarity.ts';
import { sqliteChunks } from './sqlite-chunks.ts';
import { SqliteCollection } from './sqlite-collection.ts';
import {
  type AccountsDatabase,
  type Contents,
  type Embeddings,
  type Frames,
  makeCollections,
  type Store,
  type StoredEmbedding,
  type StoredFrame,
} from './store.ts';

export const sqliteFileName = 'store.sqlite';

/** SQLITE_FULL, and the two ways in which a quota or a file size limit shows: a write, or its index, cannot grow. */
const fullDiskCodes = [13, 778, 4874];

export function openSqliteStore(file: string, format = currentFormat): Store {
  const db = new DatabaseSync(file, { timeout: 5000 });
  try {
    claimFormat(db, format);
    return prepareStore(db, format);
  } catch (error) {
    db.close();
    throw error;
  }
}

/** Before anything else is written, so that from here on an older release refuses the store. */
function claimFormat(db: DatabaseSync, format: Format): void {
  const found = Number(db.prepare('PRAGMA user_version').get()?.user_version);
  refuseNewer('WL_DATA_DIR', found, format);
  db.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
  if (found < format.version) db.exec(`PRAGMA user_version = ${format.version}`);
}

async function reportingFullDisk(call: () => Promise<unknown>): Promise<unknown> {
  try {
    return await call();
  } catch (error) {
    throw fullDiskCodes.includes((error as { errcode?: number }).errcode ?? NaN) ? storeFull(error) : error;
  }
}

function prepareStore(db: DatabaseSync, format: Format): Store {
  const contents: Contents = {
    ...makeCollections((name) => guarded(new SqliteCollection(db, name, format), reportingFullDisk)),
    frames: guarded(sqliteFrames(db), reportingFullDisk),
    chunks: guarded(sqliteChunks(db), reportingFullDisk),
    embeddings: guarded(sqliteEmbeddings(db), reportingFullDisk),
    accountsDatabase: (options): Promise<AccountsDatabase> => sqliteAccounts(db, options),
  };
  return {
    ...contents,
    readAll: (read): Promise<void> => inTransaction(db, 'DEFERRED', () => read(contents)),
    replaceAll: (fill): Promise<void> =>
      inTransaction(db, 'IMMEDIATE', () => {
        db.exec('PRAGMA defer_foreign_keys = ON');
        const tables = db.prepare("SELECT name FROM sqlite_schema WHERE type = 'table'").all();
        for (const { name } of tables) db.exec(`DELETE FROM "${name as string}"`);
        return fill(contents);
      }),
    async ping(): Promise<void> {
      db.exec('SELECT 1');
    },
    async close(): Promise<void> {
      db.close();
    },
  };
}

async function inTransaction(
  db: DatabaseSync,
  mode: 'DEFERRED' | 'IMMEDIATE',
  work: () => Promise<void>,
): Promise<void> {
  await reportingFullDisk(async () => {
    db.exec(`BEGIN ${mode}`);
    try {
      await work();
      db.exec('COMMIT');
    } finally {
      if (db.isTransaction) db.exec('ROLLBACK');
    }
  });
}

/** Without the library's transactions: on the one connection, their rollback would undo other requests' writes too. */
async function sqliteAccounts(db: DatabaseSync, options: BetterAuthOptions): Promise<AccountsDatabase> {
  await (await getMigrations({ ...options, database: db })).runMigrations();
  const adapter: DBAdapter = guarded(
    { ...(await getAdapter({ ...options, database: db })), transaction: (work) => work(adapter) },
    reportingFullDisk,
  );
  return () => adapter;
}

function sqliteFrames(db: DatabaseSync): Frames {
  db.exec(`
    CREATE TABLE IF NOT EXISTS frames (id TEXT PRIMARY KEY, owner TEXT NOT NULL, parent TEXT NOT NULL, jpeg BLOB NOT NULL);
    CREATE INDEX IF NOT EXISTS frames_by_parent ON frames (parent)`);
  return {
    async put({ id, ownerId, parentId, jpeg }): Promise<void> {
      db.prepare('REPLACE INTO frames VALUES (?, ?, ?, ?)').run(id, ownerId, parentId, jpeg);
    },
    async read(ownerId, id): Promise<Uint8Array | undefined> {
      const row = db.prepare('SELECT jpeg FROM frames WHERE id = ? AND owner = ?').get(id, ownerId);
      return row?.jpeg as Uint8Array | undefined;
    },
    async removeOf(parentId): Promise<void> {
      db.prepare('DELETE FROM frames WHERE parent = ?').run(parentId);
    },
    async page(after, limit): Promise<StoredFrame[]> {
      return db
        .prepare('SELECT id, owner AS ownerId, parent AS parentId, jpeg FROM frames WHERE id > ? ORDER BY id LIMIT ?')
        .all(after, limit) as unknown as StoredFrame[];
    },
  };
}

function sqliteEmbeddings(db: DatabaseSync): Embeddings {
  db.exec(`
    CREATE TABLE IF NOT EXISTS embeddings (routine TEXT PRIMARY KEY, owner TEXT NOT NULL, model TEXT NOT NULL, vector BLOB NOT NULL);
    CREATE INDEX IF NOT EXISTS embeddings_by_owner ON embeddings (owner, model)`);
  return {
    async put({ id, ownerId }, { model, vector }): Promise<void> {
      db.prepare('REPLACE INTO embeddings VALUES (?, ?, ?, ?)').run(id, ownerId, model, Float32Array.from(vector));
    },
    async nearest(ownerId, { model, vector }, limit): Promise<string[]> {
      const candidates = db
        .prepare('SELECT routine, vector FROM embeddings WHERE owner = ? AND model = ?')
        .all(ownerId, model)
        .map((row) => ({ id: row.routine as string, vector: new Float32Array((row.vector as Uint8Array).buffer) }));
      return nearestIds(candidates, vector, limit);
    },
    async remove(routineId): Promise<void> {
      db.prepare('DELETE FROM embeddings WHERE routine = ?').run(routineId);
    },
    async page(after, limit): Promise<StoredEmbedding[]> {
      return db
        .prepare('SELECT * FROM embeddings WHERE routine > ? ORDER BY routine LIMIT ?')
        .all(after, limit)
        .map((row) => ({
          id: row.routine as string,
          ownerId: row.owner as string,
          model: row.model as string,
          vector: [...new Float32Array((row.vector as Uint8Array).buffer)],
        }));
    },
  };
}
