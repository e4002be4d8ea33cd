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

function rank(routines: Routine[], words: string[], shortestPrefix: number): Routine[] {
  const index = new MiniSearch({ fields: ['description', 'tags', 'steps'], tokenize });
  index.addAll(
    routines.map(({ description, tags, steps }, id) => ({
      id,
      description,
      tags: tags.join(' '),
      steps: steps.map(({ summary }) => summary).join(' '),
    })),
  );
  const hits = index.search(
    { queries: [...new Set(words)] },
    {
      boost: { description: 3, tags: 3 },
      prefix: (word) => word.length >= shortestPrefix,
      // One edit covers most plurals and slips.
      fuzzy: (word) => (word.length >= 5 ? 1 : false),
    },
  );
  return hits.flatMap(({ id }) => routines[id as number] ?? []);
}

/** For a search box, where "a" may be the start of "address". */
export function searchByKeyword(routines: Routine[], query: string): Routine[] {
  const words = tokenize(query);
  const telling = words.filter((word) => !fillers.has(word));
  return rank(routines, telling.length > 0 ? telling : words, 1);
}

export function similarByKeyword(routines: Routine[], message: string): Routine[] {
  const words = tokenize(message.slice(0, limits.descriptionCharacters)).filter((word) => !fillers.has(word));
  return rank(routines, words, 4);
}
