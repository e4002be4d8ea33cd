import { hash, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ProblemError } from '@watch-and-learn/contracts';
import type { Collection as DriverCollection, Document, MongoBulkWriteError } from 'mongodb';
import { type AnyDocument, type Format, lastChangeOf, upgraded } from './formats.ts';
import { hasCode, mongoCodes, type MongoConnection } from './mongo-connection.ts';
import { type Collection, type CollectionName, indexes, type Match, type Query, type Where } from './store.ts';

/** The document is kept as JSON text, because BSON would change or refuse some keys, strings and depths. */
export interface Row {
  _id: string;
  format: number;
  /** New with each write. */
  revision: string;
  /** The document's top-level text fields, for queries. */
  fields: Record<string, string>;
  json: string;
}

const longestKey = 512;
/** MongoDB's limit is 16 MiB, with the fields. */
const largestJsonBytes = 15 * 2 ** 20;

/** Equal only for equal texts, without storing a long one twice. */
function keyOf(text: string): string {
  if (typeof text !== 'string') throw new TypeError('A condition takes text.');
  return text.length > longestKey ? text.slice(0, longestKey) + hash('sha256', text) : text;
}

function condition(field: string, match: Match | undefined): Document {
  // Dropping an undefined condition would widen the query, perhaps to other owners.
  if (match === undefined) throw new Error(`The condition on ${field} is undefined.`);
  const [path, key] = field === 'id' ? ['_id', String] : [`fields.${field}`, keyOf];
  if (match === null) return { [path]: null };
  if (typeof match === 'string') return { [path]: key(match) };
  if ('not' in match) return { [path]: { $ne: key(match.not) } };
  if ('before' in match) return { [path]: { $lt: key(match.before) } };
  return { [path]: { $in: match.map((text) => key(text)) } };
}

function allOf(where: object, ...more: Document[]): Document {
  const conditions = Object.entries(where).map(([field, match]) => condition(field, match as Match | undefined));
  return { $and: [{}, ...conditions, ...more] };
}

export class MongoCollection<Doc extends { id: string }> implements Collection<Doc> {
  readonly #rows: DriverCollection<Row>;
  readonly #name: CollectionName;
  readonly #format: Format;
  readonly #reach: MongoConnection['reach'];
  readonly #updating = new Map<string, Promise<unknown>>();

  constructor(rows: DriverCollection<Row>, name: CollectionName, format: Format, reach: MongoConnection['reach']) {
    this.#reach = reach;
    this.#rows = rows;
    this.#name = name;
    this.#format = format;
  }

  /** Makes missing indexes and rewrites outdated documents. Any number of replicas may, at once or again. */
  async prepare(): Promise<void> {
    for (const fields of indexes[this.#name]) {
      await this.#rows.createIndex([...fields.map((field) => `fields.${field}`), '_id']);
    }
    const lastChange = lastChangeOf(this.#name, this.#format);
    if (!lastChange) return;
    await this.#rows.createIndex('format');
    for await (const row of this.#rows.find({ format: { $lt: lastChange } })) {
      await this.#replace(row, this.#read(row));
    }
  }

  async insert(doc: Doc): Promise<boolean> {
    try {
      await this.#rows.insertOne({ _id: doc.id, ...this.#write(doc) });
      return true;
    } catch (error) {
      if (hasCode(error, mongoCodes.duplicateKey)) return false;
      throw error;
    }
  }

  async insertAll(docs: Doc[]): Promise<void> {
    const rows = docs.map((doc) => ({ _id: doc.id, ...this.#write(doc) }));
    try {
      await this.#rows.insertMany(rows, { ordered: false });
    } catch (error) {
      const faults = [(error as Partial<MongoBulkWriteError>).writeErrors ?? []].flat();
      if (faults.length === 0 || faults.some(({ code }) => code !== mongoCodes.duplicateKey)) throw error;
    }
  }

  async get(id: string): Promise<Doc | undefined> {
    const row = await this.#rows.findOne({ _id: { $eq: id } });
    return row ? this.#read(row) : undefined;
  }

  async find({ where, newestFirst, after, limit }: Query<Doc>): Promise<Doc[]> {
    const cursor = after === undefined ? [] : [{ _id: newestFirst ? { $lt: after } : { $gt: after } }];
    const filter = allOf(where, ...cursor);
    // To MongoDB, a limit of 0 is no limit.
    if (limit === 0) return [];
    const rows = await this.#rows.find(filter, { sort: { _id: newestFirst ? -1 : 1 }, limit }).toArray();
    return rows.map((row) => this.#read(row));
  }

  async count(where: Where<Doc>): Promise<number> {
    return this.#rows.countDocuments(allOf(where));
  }

  async pluck(where: Where<Doc>, field: string): Promise<Map<string, string | undefined>> {
    const rows = await this.#rows.find(allOf(where), { projection: { [`fields.${field}`]: 1 } }).toArray();
    return new Map(rows.map(({ _id, fields }) => [_id, fields?.[field]]));
  }

  /** This process's changes to one document take turns, so that only replicas can conflict. Each turn checks the server anew. */
  async update(id: string, change: (doc: Doc) => Doc | undefined): Promise<Doc | undefined> {
    const attempt = (): Promise<Doc | undefined> => this.#reach(() => this.#compareAndSet(id, change));
    const updated = (this.#updating.get(id) ?? Promise.resolve()).then(attempt, attempt);
    this.#updating.set(id, updated);
    try {
      return await updated;
    } finally {
      if (this.#updating.get(id) === updated) this.#updating.delete(id);
    }
  }

  async remove(where: Where<Doc>): Promise<void> {
    await this.#rows.deleteMany(allOf(where));
  }

  async #compareAndSet(id: string, change: (doc: Doc) => Doc | undefined): Promise<Doc | undefined> {
    for (let conflicts = 0; ; conflicts++) {
      const row = await this.#rows.findOne({ _id: { $eq: id } });
      const changed = row && change(this.#read(row));
      if (!changed) return undefined;
      if (await this.#replace(row, changed)) return changed;
      await sleep(Math.random() * Math.min(2 ** conflicts, 20));
    }
  }

  async #replace({ _id, revision }: Row, doc: Doc): Promise<boolean> {
    return (await this.#rows.replaceOne({ _id, revision }, this.#write(doc))).matchedCount === 1;
  }

  #read({ json, format }: Row): Doc {
    return upgraded(JSON.parse(json) as AnyDocument, this.#name, format, this.#format) as Doc;
  }

  #write(doc: Doc): Omit<Row, '_id'> {
    const json = JSON.stringify(doc);
    if (Buffer.byteLength(json) > largestJsonBytes) {
      throw new ProblemError(
        'too_large',
        `One of the ${this.#name} may take up to ${largestJsonBytes} bytes to store.`,
      );
    }
    const texts = Object.entries(doc).filter(([field, value]) => typeof value === 'string' && /^\w+$/.test(field));
    const fields = Object.fromEntries(texts.map(([field, text]) => [field, keyOf(text)]));
    return { format: this.#format.version, revision: randomUUID(), fields, json };
  }
}
