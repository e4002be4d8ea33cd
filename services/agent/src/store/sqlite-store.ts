import { DatabaseSync } from 'node:sqlite';
import { SettingsError, storeFormatVersion } from '@watch-and-learn/contracts';
import { getMigrations } from 'better-auth/db/migration';
import { nearestIds } from './similarity.ts';
import { SqliteCollection } from './sqlite-collection.ts';
import { type Embeddings, type Frames, indexes, type Store } from './store.ts';

export function openSqliteStore(file: string): Store {
  const db = new DatabaseSync(file, { timeout: 5000 });
  const format = Number(db.prepare('PRAGMA user_version').get()?.user_version);
  if (format > storeFormatVersion) {
    db.close();
    throw new SettingsError(
      `WL_DATA_DIR holds data in format ${format}, from a newer release; this one reads up to format ` +
        `${storeFormatVersion}. Upgrade Watch and Learn, or choose another folder.`,
    );
  }
  db.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA user_version = ${storeFormatVersion}`);

  return {
    sessions: new SqliteCollection(db, 'sessions', indexes.sessions),
    runs: new SqliteCollection(db, 'runs', indexes.runs),
    events: new SqliteCollection(db, 'events', indexes.events),
    routines: new SqliteCollection(db, 'routines', indexes.routines),
    tokens: new SqliteCollection(db, 'tokens', indexes.tokens),
    requests: new SqliteCollection(db, 'requests', indexes.requests),
    frames: sqliteFrames(db),
    embeddings: sqliteEmbeddings(db),
    async accountsDatabase(options): Promise<DatabaseSync> {
      await (await getMigrations({ ...options, database: db })).runMigrations();
      return db;
    },
    async ping(): Promise<void> {
      db.exec('SELECT 1');
    },
    async close(): Promise<void> {
      db.close();
    },
  };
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
  };
}
