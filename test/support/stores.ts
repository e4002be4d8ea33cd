import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { betterAuth, type BetterAuthOptions } from 'better-auth';
import { MongoClient } from 'mongodb';
import { pino } from 'pino';
import { afterAll } from 'vitest';
import type { Format } from '../../services/agent/src/store/formats.ts';
import { openMongoStore } from '../../services/agent/src/store/mongo-store.ts';
import { openSqliteStore } from '../../services/agent/src/store/sqlite-store.ts';
import type { Store } from '../../services/agent/src/store/store.ts';
import { hasPrograms } from './programs.ts';
import { startMongo } from './servers.ts';

/** Somewhere to keep one store, empty at first. */
export interface Place {
  open: (format?: Format) => Promise<Store>;
  /** What makes the product use it. */
  settings: { WL_DATA_DIR: string; MONGODB_URI?: string };
  /** Its format, tables and indexes, a line each. */
  describe: () => Promise<string[]>;
  drop: (collection: string) => Promise<unknown>;
}

/** SQLite, and MongoDB on a server that lasts as long as the test file. */
export async function storeKinds(suite: string) {
  const root = mkdtempSync(join(tmpdir(), 'wl-stores-'));
  afterAll(() => rmSync(root, { recursive: true }));
  const newFolder = () => mkdtempSync(join(root, 'data-'));

  const sqlite = (): Place => {
    const WL_DATA_DIR = newFolder();
    const file = join(WL_DATA_DIR, 'store.sqlite');
    const run = async (sql: string) => {
      const db = new DatabaseSync(file);
      const lines = db
        .prepare(sql)
        .all()
        .map((row) => JSON.stringify(row));
      db.close();
      return lines;
    };
    return {
      open: async (format) => openSqliteStore(file, format),
      settings: { WL_DATA_DIR },
      describe: () => run('SELECT sql FROM sqlite_schema UNION SELECT * FROM pragma_user_version'),
      drop: (collection) => run(`DROP TABLE ${collection}`),
    };
  };
  const kinds = [{ name: 'SQLite', newPlace: sqlite }];
  if (!hasPrograms(`${suite} on MongoDB`, 'mongod')) return kinds;

  const server = await startMongo();
  const client = new MongoClient(server.newDatabase());
  afterAll(() => client.close().then(server.remove));
  const mongo = (): Place => {
    const MONGODB_URI = server.newDatabase();
    const open = (format?: Format) => openMongoStore(MONGODB_URI, pino({ level: 'silent' }), { format });
    const db = client.db(new URL(MONGODB_URI).pathname.slice(1));
    const describe = async () => {
      const lines = [JSON.stringify(await db.collection<{ _id: string }>('store').findOne({ _id: 'format' }))];
      for (const collection of await db.collections()) {
        for (const { name } of await collection.indexes()) lines.push(`${collection.collectionName} ${name}`);
      }
      return lines.sort();
    };
    return {
      open,
      settings: { WL_DATA_DIR: newFolder(), MONGODB_URI },
      describe,
      drop: (name) => db.dropCollection(name),
    };
  };
  return [...kinds, { name: 'MongoDB', newPlace: mongo }];
}

export const testAuthOptions = {
  secret: 'a secret that is long enough for the library',
  baseURL: 'http://localhost',
  emailAndPassword: { enabled: true },
  telemetry: { enabled: false },
} satisfies BetterAuthOptions;

export async function createTestAuth(store: Store, more: BetterAuthOptions = {}) {
  const options = { ...testAuthOptions, ...more };
  return betterAuth({ ...options, database: await store.accountsDatabase(options) });
}
