import type { Routine } from '@watch-and-learn/contracts';
import { type Api, path } from '../api/api.ts';
import { Refusal } from '../api/client.ts';
import { CommandError } from '../command.ts';
import { table } from '../terminal/layout.ts';

const shownChoices = 10;

function comparable(text: string): string {
  return text.normalize('NFC').toLowerCase().replace(/\s+/g, ' ').trim();
}

/** The one whose description is `words`, or else holds them. It never guesses among several. */
function pickRoutine(routines: Routine[], words: string): Routine {
  const sought = comparable(words);
  const holding = routines.filter(({ description }) => sought && comparable(description).includes(sought));
  const same = holding.filter(({ description }) => comparable(description) === sought);
  const fitting = same.length > 0 ? same : holding;
  const [only] = fitting;
  if (only && fitting.length === 1) return only;

  const choices = fitting.slice(0, shownChoices).map(({ id, description }) => [id, description]);
  const message = only
    ? `${fitting.length} routines fit "${words}". Give an id, or more of the description:\n${table(choices, '  ')}`
    : `No routine has "${words}" as its id or in its description. See them with: watch-and-learn routines`;
  throw Object.assign(new CommandError(message, 'usage'), { code: only ? 'ambiguous_routine' : 'not_found' });
}

export async function findRoutine(api: Api, idOrWords: string): Promise<Routine> {
  try {
    if (/^[\w-]{1,100}$/.test(idOrWords)) return await api.call<Routine>('GET', path`/routines/${idOrWords}`);
  } catch (error) {
    if (!(error instanceof Refusal && error.code === 'not_found')) throw error;
  }
  return pickRoutine(await api.list<Routine>('/routines'), idOrWords);
}
