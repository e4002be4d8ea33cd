import type { Binary, Collection, Filter } from 'mongodb';
import { hasCode, mongoCodes, type MongoConnection } from './mongo-connection.ts';
import { nearestIds } from './similarity.ts';
import type { Embedding, Embeddings, StoredEmbedding } from './store.ts';

export interface EmbeddingRow {
  _id: string;
  ownerId: string;
  model: string;
  vector: Binary;
  writtenAt: Date;
}

/** A search index trails its collection, so whatever is newer than this is compared here as well. */
const indexLagMilliseconds = 10 * 60_000;

function indexName(dimensions: number): string {
  return `by_vector_${dimensions}`;
}

/** The ranking is always exact. Where the server has `$vectorSearch`, that narrows down what is ranked. */
export class MongoEmbeddings implements Embeddings {
  readonly #rows: Collection<EmbeddingRow>;
  readonly #driver: MongoConnection['driver'];
  /** By the number of dimensions, which is part of an index's definition. */
  readonly #searchable = new Map<number, boolean>();

  constructor(rows: Collection<EmbeddingRow>, driver: MongoConnection['driver']) {
    this.#rows = rows;
    this.#driver = driver;
  }

  async prepare(): Promise<void> {
    await this.#rows.createIndex(['ownerId', 'model']);
  }

  async put({ id, ownerId }: { id: string; ownerId: string }, { model, vector }: Embedding): Promise<void> {
    const row = { ownerId, model, vector: this.#pack(vector), writtenAt: new Date() };
    await this.#rows.replaceOne({ _id: { $eq: id } }, row, { upsert: true });
  }

  async nearest(ownerId: string, { model, vector }: Embedding, limit: number): Promise<string[]> {
    const theirs = { ownerId: { $eq: ownerId }, model: { $eq: model } };
    const suggested = await this.#search(theirs, vector, limit);
    const recent = { writtenAt: { $gt: new Date(Date.now() - indexLagMilliseconds) } };
    const candidates =
      suggested.length > 0 ? await this.#vectors({ ...theirs, $or: [{ _id: { $in: suggested } }, recent] }) : [];
    // Too few: the index is missing, still being built or names deleted routines, or there are few to compare.
    const trusted = candidates.filter(({ id }) => suggested.includes(id)).length >= limit;
    return nearestIds(trusted ? candidates : await this.#vectors(theirs), vector, limit);
  }

  async remove(routineId: string): Promise<void> {
    await this.#rows.deleteOne({ _id: { $eq: routineId } });
  }

  async page(after: string, limit: number): Promise<StoredEmbedding[]> {
    const rows = await this.#rows.find({ _id: { $gt: after } }, { sort: '_id', limit }).toArray();
    return rows.map(({ _id, ownerId, model, vector }) => ({
      id: _id,
      ownerId,
      model,
      vector: [...vector.toFloat32Array()],
    }));
  }

  #pack(vector: number[]): Binary {
    return this.#driver.Binary.fromFloat32Array(Float32Array.from(vector));
  }

  async #vectors(filter: Filter<EmbeddingRow>): Promise<{ id: string; vector: Float32Array }[]> {
    const rows = await this.#rows.find(filter).toArray();
    return rows.map(({ _id, vector }) => ({ id: _id, vector: vector.toFloat32Array() }));
  }

  async #search(filter: Filter<EmbeddingRow>, vector: number[], limit: number): Promise<string[]> {
    if (!(await this.#hasIndex(vector.length))) return [];
    const $vectorSearch = {
      index: indexName(vector.length),
      path: 'vector',
      queryVector: this.#pack(vector),
      filter,
      limit,
      numCandidates: Math.min(limit * 20, 10_000),
    };
    try {
      const found = await this.#rows
        .aggregate<{ _id: string }>([{ $vectorSearch }, { $project: { _id: 1 } }])
        .toArray();
      return found.map(({ _id }) => _id);
    } catch (error) {
      if (error instanceof this.#driver.MongoServerError) return [];
      throw error;
    }
  }

  async #hasIndex(numDimensions: number): Promise<boolean> {
    const known = this.#searchable.get(numDimensions);
    if (known !== undefined) return known;
    const fields = [
      { type: 'vector', path: 'vector', numDimensions, similarity: 'cosine' },
      { type: 'filter', path: 'ownerId' },
      { type: 'filter', path: 'model' },
    ];
    const made = await this.#rows
      .createSearchIndex({ name: indexName(numDimensions), type: 'vectorSearch', definition: { fields } })
      .then(
        () => true,
        (error: unknown) => {
          if (error instanceof this.#driver.MongoServerError) return hasCode(error, mongoCodes.indexAlreadyExists);
          throw error;
        },
      );
    this.#searchable.set(numDimensions, made);
    return made;
  }
}
