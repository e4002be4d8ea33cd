// Each function here runs in a page, so it uses nothing outside itself.
import type { Codec, Encoded, Tally } from './values.ts';

/** A localStorage item or a database; `value` is null if it was left out. */
export interface Stored {
  kind: 'item' | 'database';
  name: string;
  value: string | null;
}

interface Database {
  version: number;
  stores: {
    name: string;
    keyPath: string | string[] | null;
    autoIncrement: boolean;
    indexes: { name: string; keyPath: string | string[]; unique: boolean; multiEntry: boolean }[];
    records: [key: Encoded, value: Encoded][];
  }[];
}

/** All that this origin stores, as far as it fits in `room` characters. The smallest come first: they hold the sign-ins. */
export async function readStorage(codec: Codec, room: number): Promise<Stored[]> {
  function open(name: string): Promise<IDBDatabase | undefined> {
    return new Promise((resolve, reject) => {
      const request = indexedDB.open(name);
      // The site has deleted it meanwhile, and reading must not make it again.
      request.onupgradeneeded = (): void => {
        resolve(undefined);
        request.transaction!.abort();
      };
      request.onsuccess = (): void => resolve(request.result);
      request.onerror = (): void => reject(request.error!);
    });
  }

  /** Nothing if a record cannot be encoded. */
  function readRecords(store: IDBObjectStore, tally: Tally): Promise<[Encoded, Encoded][] | undefined> {
    return new Promise((resolve, reject) => {
      const records: [Encoded, Encoded][] = [];
      const request = store.openCursor();
      request.onerror = (): void => reject(request.error!);
      request.onsuccess = (): void => {
        const cursor = request.result;
        if (!cursor) return resolve(records);
        try {
          records.push([codec.encode(cursor.key, tally), codec.encode(cursor.value, tally)]);
          cursor.continue();
        } catch {
          resolve(undefined);
        }
      };
    });
  }

  async function readDatabase(db: IDBDatabase): Promise<string | null> {
    const tally: Tally = { room, pending: [] };
    const database: Database = { version: db.version, stores: [] };
    const names = Array.from(db.objectStoreNames);
    let transaction: IDBTransaction | undefined;
    for (const name of names) {
      const store = (transaction ??= db.transaction(names)).objectStore(name);
      const indexes = Array.from(store.indexNames, (index) => {
        const { keyPath, unique, multiEntry } = store.index(index);
        return { name: index, keyPath, unique, multiEntry };
      });
      const records = await readRecords(store, tally);
      if (!records) return null;
      database.stores.push({ name, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes, records });
    }
    return Promise.all(tally.pending.map((finish) => finish())).then(
      () => JSON.stringify(database),
      () => null,
    );
  }

  const stored: Stored[] = [];
  for (let index = 0; index < localStorage.length; index++) {
    const name = localStorage.key(index)!;
    stored.push({ kind: 'item', name, value: localStorage.getItem(name) });
  }
  for (const { name = '' } of await indexedDB.databases()) {
    const db = await open(name);
    if (!db) continue;
    db.onversionchange = (): void => db.close();
    stored.push({ kind: 'database', name, value: await readDatabase(db).finally(() => db.close()) });
  }

  const sizeOf = ({ name, value }: Stored): number => name.length + (value?.length ?? 0);
  let left = room;
  return stored
    .sort((one, other) => sizeOf(one) - sizeOf(other))
    .map((each) => ((left -= sizeOf(each)) < 0 ? { ...each, value: null } : each));
}

/** For an origin that stores nothing yet. */
export async function writeStorage(codec: Codec, stored: Stored[]): Promise<void> {
  async function writeDatabase(name: string, { version, stores }: Database): Promise<void> {
    const decoded = await Promise.all(
      stores.map(({ records }) => Promise.all(records.map((record) => Promise.all(record.map(codec.decode))))),
    );
    const request = indexedDB.open(name, version);
    request.onupgradeneeded = (): void => {
      for (const [position, { name, keyPath, autoIncrement, indexes }] of stores.entries()) {
        const store = request.result.createObjectStore(name, { keyPath, autoIncrement });
        for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
        for (const [key, value] of decoded[position]!) {
          store.put(value, keyPath === null ? (key as IDBValidKey) : undefined);
        }
      }
    };
    await new Promise((resolve, reject) => {
      request.onsuccess = (): void => resolve(request.result.close());
      request.onerror = (): void => reject(request.error!);
    });
  }

  await Promise.allSettled(
    stored.map(async ({ kind, name, value }) => {
      if (value === null) return;
      if (kind === 'item') localStorage.setItem(name, value);
      else await writeDatabase(name, JSON.parse(value) as Database);
    }),
  );
}
