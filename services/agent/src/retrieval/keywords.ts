import { limits, type Routine } from '@watch-and-learn/contracts';
import MiniSearch from 'minisearch';

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });
/** Words that would make every routine match every message. */
const fillers = new Set(
  `a an and are as at be by can could do for from how i in into is it me my of on or please s t that the then this to
   was what with would you your`.split(/\s+/),
);

/** The segmenter finds words in scripts that have no spaces, but leaves `github.com` whole. */
function tokenize(text: string): string[] {
  const folded = text
    .normalize('NFKD')
    .replace(/(?<=\p{Script=Latin})\p{Mark}+/gu, '')
    .normalize()
    .toLowerCase();
  const runs = folded.match(/[\p{Letter}\p{Mark}\p{Number}]+/gu) ?? [];
  return runs.flatMap((run) =>
    /^[a-z\d]+$/.test(run) ? [run] : Array.from(segmenter.segment(run), ({ segment }) => segment),
  );
}

/** All the fields as MiniSearch took them, which it needs again to remove them. */
interface Entry {
  id: string;
  updatedAt: string;
  description: string;
  tags: string;
  steps: string;
}

function entryOf({ id, updatedAt, description, tags, steps }: Routine): Entry {
  return { id, updatedAt, description, tags: tags.join(' '), steps: steps.map(({ summary }) => summary).join(' ') };
}

/** The words of one user's routines. Each search is given them all, and indexes only those that have changed. */
export class KeywordIndex {
  readonly #index = new MiniSearch<Entry>({ fields: ['description', 'tags', 'steps'], tokenize });
  readonly #entries = new Map<string, Entry>();

  /** For a search box, where "a" may be the start of "address". */
  search(routines: Routine[], query: string): Routine[] {
    const words = tokenize(query);
    const telling = words.filter((word) => !fillers.has(word));
    return this.#rank(routines, telling.length > 0 ? telling : words, 1);
  }

  similar(routines: Routine[], message: string): Routine[] {
    const words = tokenize(message.slice(0, limits.descriptionCharacters)).filter((word) => !fillers.has(word));
    return this.#rank(routines, words, 4);
  }

  #catchUp(routines: Routine[]): void {
    const current = new Map(routines.map(({ id, updatedAt }) => [id, updatedAt]));
    for (const [id, entry] of this.#entries) {
      if (current.has(id) && current.get(id) === entry.updatedAt) continue;
      this.#index.remove(entry);
      this.#entries.delete(id);
    }
    for (const entry of routines.filter(({ id }) => !this.#entries.has(id)).map(entryOf)) {
      this.#index.add(entry);
      this.#entries.set(entry.id, entry);
    }
  }

  /** Equals keep the order of `routines`, so that every replica pages alike. */
  #rank(routines: Routine[], words: string[], shortestPrefix: number): Routine[] {
    this.#catchUp(routines);
    const hits = this.#index.search(
      { queries: [...new Set(words)] },
      {
        boost: { description: 3, tags: 3 },
        prefix: (word) => word.length >= shortestPrefix,
        // One edit covers most plurals and slips.
        fuzzy: (word) => (word.length >= 5 ? 1 : false),
      },
    );
    const scores = new Map(hits.map(({ id, score }) => [id as string, score]));
    const scoreOf = ({ id }: Routine): number => scores.get(id) ?? 0;
    return routines.filter(({ id }) => scores.has(id)).sort((one, other) => scoreOf(other) - scoreOf(one));
  }
}
