import type { Routine, Settings } from '@watch-and-learn/contracts';
import { LRUCache } from 'lru-cache';
import type { Logger } from 'pino';
import type { Embedding } from '../store/store.ts';
import { KeywordIndex } from './keywords.ts';
import { createVoyage, embeddingModel, type Voyage } from './voyage.ts';

const similarCount = 3;
const candidatesOfEachKind = 15;
const embeddingBatch = 32;
const mostIndexedRoutines = 10_000;

export interface RoutineSource {
  /** The user's own, then those shared with them; each newest first. */
  list(userId: string): Promise<Routine[]>;
  /** Lists that are ranked apart: private routines, then shared ones. */
  nearest(userId: string, embedding: Embedding, limit: number): Promise<Routine[][]>;
  lackingEmbedding(model: string, limit: number, userId?: string): Promise<Routine[]>;
  saveEmbedding(routine: Routine, embedding: Embedding): Promise<void>;
}

export interface Retrieval {
  /** At most three, best first. By meaning, or by keyword when Voyage has no key or does not answer. */
  similar(userId: string, text: string, signal: AbortSignal): Promise<Routine[]>;
  /** Fills the places that `found` leaves with routines that start on the origin of `url`, newest first. */
  withThoseOfSite(userId: string, found: Routine[], url: string): Promise<Routine[]>;
  /** By keyword, best first. */
  search(userId: string, words: string): Promise<Routine[]>;
  /** Embeds the routines that lack an embedding. Never throws: what fails is left for the next call. */
  embedPending(): Promise<void>;
}

interface RetrievalParts {
  settings: Settings;
  routines: RoutineSource;
  log: Logger;
}

function asDocument({ description, tags, steps }: Routine): string {
  return [description, tags.join(', '), ...steps.map(({ summary }) => summary)].filter(Boolean).join('\n');
}

function startsOn({ steps }: Routine, url: string): boolean {
  const first = steps[0]?.action;
  const origin = URL.parse(url)?.origin ?? 'null';
  return origin !== 'null' && first?.type === 'navigate' && URL.parse(first.url)?.origin === origin;
}

/** The first of each list, then the second of each, and so on, with no routine twice. */
function interleave(lists: Routine[][]): Routine[] {
  const ranked = lists.flatMap((list) =>
    list.slice(0, candidatesOfEachKind).map((routine, rank) => ({ routine, rank })),
  );
  const ordered = ranked.toSorted((one, other) => one.rank - other.rank);
  return [...new Map(ordered.map(({ routine }) => [routine.id, routine])).values()];
}

export function createRetrieval({ settings, routines, log }: RetrievalParts): Retrieval {
  const voyage = createVoyage(settings);
  const indexes = new LRUCache<string, KeywordIndex>({ maxSize: mostIndexedRoutines });
  let embedding = Promise.resolve();
  let embeddingQueued = false;

  function indexOf(userId: string, visible: Routine[]): KeywordIndex {
    const index = indexes.get(userId) ?? new KeywordIndex();
    // The cache takes a new size only with a new entry.
    indexes.delete(userId);
    indexes.set(userId, index, { size: visible.length + 1 });
    return index;
  }

  async function search(userId: string, words: string): Promise<Routine[]> {
    const visible = await routines.list(userId);
    return indexOf(userId, visible).search(visible, words);
  }

  async function similar(userId: string, text: string, signal: AbortSignal): Promise<Routine[]> {
    const visible = await routines.list(userId);
    const byKeyword = indexOf(userId, visible).similar(visible, text);
    if (!voyage || visible.length === 0) return byKeyword.slice(0, similarCount);

    let best = byKeyword;
    try {
      signal.throwIfAborted();
      const vector = await voyage.embedQuery(text, signal);
      const nearest = await routines.nearest(userId, { model: embeddingModel, vector }, candidatesOfEachKind);
      best = interleave([...nearest, byKeyword]);
      const unembedded = await routines.lackingEmbedding(embeddingModel, candidatesOfEachKind, userId);
      const candidates = interleave([...nearest, byKeyword, unembedded]);
      signal.throwIfAborted();
      const order = await voyage.rerank(text, candidates.map(asDocument), similarCount, signal);
      best = order.flatMap((index) => candidates[index] ?? []);
    } catch (error) {
      signal.throwIfAborted();
      log.warn({ reason: String(error) }, 'Voyage did not answer; similar routines were found without it');
    }
    return best.slice(0, similarCount);
  }

  async function withThoseOfSite(userId: string, found: Routine[], url: string): Promise<Routine[]> {
    if (found.length >= similarCount) return found;
    const others = (await routines.list(userId)).filter(({ id }) => !found.some((routine) => routine.id === id));
    return [...found, ...others.filter((routine) => startsOn(routine, url))].slice(0, similarCount);
  }

  async function embedAll(client: Voyage): Promise<void> {
    let batch: Routine[];
    do {
      batch = await routines.lackingEmbedding(embeddingModel, embeddingBatch);
      if (batch.length === 0) return;
      const vectors = await client.embedDocuments(batch.map(asDocument));
      for (const [index, routine] of batch.entries()) {
        const vector = vectors[index];
        if (vector) await routines.saveEmbedding(routine, { model: embeddingModel, vector });
      }
    } while (batch.length === embeddingBatch);
  }

  /** A pass under way may have missed the newest routine, so one more waits behind it, shared by all callers. */
  function embedPending(): Promise<void> {
    if (!voyage || embeddingQueued) return embedding;
    embeddingQueued = true;
    embedding = embedding
      .then(() => {
        embeddingQueued = false;
        return embedAll(voyage);
      })
      .catch((error: unknown) => log.warn({ reason: String(error) }, 'Routines will be embedded later'));
    return embedding;
  }

  return { similar, withThoseOfSite, search, embedPending };
}
