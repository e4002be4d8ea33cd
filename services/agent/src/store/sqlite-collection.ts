import type { DatabaseSync, SQLInputValue } from 'node:sqlite';
import { storeFormatVersion } from '@watch-and-learn/contracts';
import type { Collection, Query, Where } from './store.ts';

interface Condition {
  sql: string;
  values: SQLInputValue[];
}

function column(field: string): string {
  return field === 'id' ? 'id' : `doc ->> '${field}'`;
}

function condition(field: string, match: unknown): Condition {
  if (typeof match === 'string' || match === null) return { sql: `${column(field)} IS ?`, values: [match] };
  if (Array.isArray(match)) {
    return { sql: `${column(field)} IN (${match.map(() => '?').join()})`, values: match as string[] };
  }
  // Dropping an undefined condition would widen the query, perhaps to other owners.
  if (match === undefined) throw new Error(`The condition on ${field} is undefined.`);
  const range = match as { not: string } | { before: string };
  return 'not' in range
    ? { sql: `${column(field)} IS NOT ?`, values: [range.not] }
    : { sql: `${column(field)} < ?`, values: [range.before] };
}

function allOf(where: object, ...more: Condition[]): Condition {
  const conditions = [...Object.entries(where).map(([field, match]) => condition(field, match)), ...more];
  return {
    sql: ['TRUE', ...conditions.map(({ sql }) => sql)].join(' AND '),
    values: conditions.flatMap(({ values }) => values),
  };
}

/** JSON documents in one table. Its calls are synchronous inside, which is what makes `update` atomic. */
export class SqliteCollection<Doc extends { id: string }> implements Collection<Doc> {
  readonly #db: DatabaseSync;
  readonly #table: string;

  constructor(db: DatabaseSync, table: string, indexes: string[][]) {
    this.#db = db;
    this.#table = table;
    db.exec(`CREATE TABLE IF NOT EXISTS ${table} (id TEXT PRIMARY KEY, format INTEGER NOT NULL, doc TEXT NOT NULL)`);
    for (const fields of indexes) {
      db.exec(
        `CREATE INDEX IF NOT EXISTS ${table}_by_${fields.join('_')} ON ${table} (${fields.map(column).join()}, id)`,
      );
    }
  }

  async insert(doc: Doc): Promise<boolean> {
    const insert = this.#db.prepare(`INSERT INTO ${this.#table} VALUES (?, ?, ?) ON CONFLICT (id) DO NOTHING`);
    return insert.run(doc.id, storeFormatVersion, JSON.stringify(doc)).changes > 0;
  }

  async get(id: string): Promise<Doc | undefined> {
    return this.#read(id);
  }

  async find({ where, newestFirst, after, limit }: Query<Doc>): Promise<Doc[]> {
    const cursor = after === undefined ? [] : [{ sql: newestFirst ? 'id < ?' : 'id > ?', values: [after] }];
    const { sql, values } = allOf(where, ...cursor);
    return this.#db
      .prepare(`SELECT doc FROM ${this.#table} WHERE ${sql} ORDER BY id ${newestFirst ? 'DESC' : 'ASC'} LIMIT ?`)
      .all(...values, limit ?? -1)
      .map((row) => JSON.parse(row.doc as string) as Doc);
  }

  async update(id: string, change: (doc: Doc) => Doc | undefined): Promise<Doc | undefined> {
    const current = this.#read(id);
    const changed = current && change(current);
    if (!changed) return undefined;
    this.#db
      .prepare(`UPDATE ${this.#table} SET format = ?, doc = ? WHERE id = ?`)
      .run(storeFormatVersion, JSON.stringify(changed), id);
    return changed;
  }

  async remove(where: Where<Doc>): Promise<void> {
    const { sql, values } = allOf(where);
    this.#db.prepare(`DELETE FROM ${this.#table} WHERE ${sql}`).run(...values);
  }

  #read(id: string): Doc | undefined {
    const row = this.#db.prepare(`SELECT doc FROM ${this.#table} WHERE id = ?`).get(id);
    return row && (JSON.parse(row.doc as string) as Doc);
  }
}
