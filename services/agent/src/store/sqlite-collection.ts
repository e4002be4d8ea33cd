import type { DatabaseSync, SQLInputValue, SQLOutputValue, StatementSync } from 'node:sqlite';
import { LRUCache } from 'lru-cache';
import { type AnyDocument, type Format, lastChangeOf, upgraded } from './formats.ts';
import { type Collection, type CollectionName, indexes, type Query, type Where } from './store.ts';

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
  readonly #table: CollectionName;
  readonly #format: Format;
  readonly #statements = new LRUCache<string, StatementSync>({
    max: 50,
    memoMethod: (sql): StatementSync => this.#db.prepare(sql),
  });

  constructor(db: DatabaseSync, table: CollectionName, format: Format) {
    this.#db = db;
    this.#table = table;
    this.#format = format;
    db.exec(`CREATE TABLE IF NOT EXISTS ${table} (id TEXT PRIMARY KEY, format INTEGER NOT NULL, doc TEXT NOT NULL)`);
    for (const fields of indexes[table]) {
      db.exec(
        `CREATE INDEX IF NOT EXISTS ${table}_by_${fields.join('_')} ON ${table} (${fields.map(column).join()}, id)`,
      );
    }
    this.#rewriteOutdated();
  }

  async insert(doc: Doc): Promise<boolean> {
    const insert = this.#statements.memo(`INSERT INTO ${this.#table} VALUES (?, ?, ?) ON CONFLICT (id) DO NOTHING`);
    return insert.run(doc.id, this.#format.version, JSON.stringify(doc)).changes > 0;
  }

  async insertAll(docs: Doc[]): Promise<void> {
    const places = docs.map(() => '(?, ?, ?)').join();
    this.#statements
      .memo(`INSERT INTO ${this.#table} VALUES ${places} ON CONFLICT (id) DO NOTHING`)
      .run(...docs.flatMap((doc) => [doc.id, this.#format.version, JSON.stringify(doc)]));
  }

  async get(id: string): Promise<Doc | undefined> {
    return this.#read(id);
  }

  async find({ where, newestFirst, after, limit }: Query<Doc>): Promise<Doc[]> {
    const cursor = after === undefined ? [] : [{ sql: newestFirst ? 'id < ?' : 'id > ?', values: [after] }];
    const { sql, values } = allOf(where, ...cursor);
    // Without the plus, SQLite would plan the statement again each time that the limit is bound.
    return this.#statements
      .memo(`SELECT format, doc FROM ${this.#table} WHERE ${sql} ORDER BY id ${newestFirst ? 'DESC' : 'ASC'} LIMIT +?`)
      .all(...values, limit ?? -1)
      .map((row) => this.#parse(row));
  }

  async count(where: Where<Doc>): Promise<number> {
    const { sql, values } = allOf(where);
    return Number(
      this.#statements.memo(`SELECT count(*) AS found FROM ${this.#table} WHERE ${sql}`).get(...values)?.found,
    );
  }

  async pluck(where: Where<Doc>, field: string): Promise<Map<string, string | undefined>> {
    const { sql, values } = allOf(where);
    const rows = this.#statements
      .memo(`SELECT id, ${column(field)} AS value FROM ${this.#table} WHERE ${sql}`)
      .all(...values);
    return new Map(rows.map(({ id, value }) => [id as string, (value as string | null) ?? undefined]));
  }

  async update(id: string, change: (doc: Doc) => Doc | undefined): Promise<Doc | undefined> {
    const current = this.#read(id);
    const changed = current && change(current);
    if (!changed) return undefined;
    this.#replace(id, changed);
    return changed;
  }

  async remove(where: Where<Doc>): Promise<void> {
    const { sql, values } = allOf(where);
    this.#statements.memo(`DELETE FROM ${this.#table} WHERE ${sql}`).run(...values);
  }

  #rewriteOutdated(): void {
    const lastChange = lastChangeOf(this.#table, this.#format);
    if (!lastChange) return;
    this.#db.exec(`CREATE INDEX IF NOT EXISTS ${this.#table}_in_format ON ${this.#table} (format)`);
    const outdated = this.#statements.memo(`SELECT id, format, doc FROM ${this.#table} WHERE format < ? LIMIT 1`);
    for (let row; (row = outdated.get(lastChange));) this.#replace(row.id as string, this.#parse(row));
  }

  #read(id: string): Doc | undefined {
    const row = this.#statements.memo(`SELECT format, doc FROM ${this.#table} WHERE id = ?`).get(id);
    return row && this.#parse(row);
  }

  #parse({ doc, format }: Record<string, SQLOutputValue>): Doc {
    return upgraded(JSON.parse(doc as string) as AnyDocument, this.#table, Number(format), this.#format) as Doc;
  }

  #replace(id: string, doc: Doc): void {
    this.#statements
      .memo(`UPDATE ${this.#table} SET format = ?, doc = ? WHERE id = ?`)
      .run(this.#format.version, JSON.stringify(doc), id);
  }
}
