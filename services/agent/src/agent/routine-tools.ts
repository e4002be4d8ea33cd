import { describeTool, limits, type Parameter, type Routine, type Tool } from '@watch-and-learn/contracts';
import { z } from 'zod';
import type { Arguments } from '../routines/replay/plan.ts';
import { clip } from './clip.ts';

/** The position keeps two names apart, also when neither description has a Latin letter. */
export function routineToolName({ description }: Routine, position: number): string {
  const words = description.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return ['routine', position + 1, ...words.slice(0, 5)].join('_').slice(0, 64);
}

export function argumentSchema({ kind, dateOrder, multiple }: Parameter): z.ZodType<string | string[]> {
  const file = z.string().describe('A file, by its id or name.');
  if (kind === 'file') return multiple ? z.array(file).min(1).max(limits.listValues) : file;
  if (kind === 'list') return z.array(z.string()).min(1).max(limits.listValues);
  if (kind === 'position') return z.string().describe('A place in a list: a number from 1, or "last".');
  if (kind !== 'date' || dateOrder === 'unknown') return z.string();
  return z.string().describe('A date as YYYY-MM-DD, or in the person\'s own words, such as "tomorrow".');
}

/** Secret parameters are left out: the routine asks the person for them. */
export function routineArguments({ parameters }: Routine): z.ZodType<Partial<Arguments>> {
  const fields = parameters
    .filter(({ secret }) => !secret)
    .map((each) => [each.name, each.required ? argumentSchema(each) : argumentSchema(each).optional()] as const);
  return z.strictObject(Object.fromEntries(fields));
}

export function givenArguments(given: Partial<Arguments>): Arguments {
  return Object.fromEntries(
    Object.entries(given).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])),
  );
}

/** Labels and taught values come from pages, so they are told in the quoted text and not here. */
export function routineTool(routine: Routine, name: string): Tool {
  const description =
    `Replay, from its first step and with new values, the routine that the person taught as ` +
    `${JSON.stringify(clip(routine.description, 500))}. An optional argument that you leave out keeps its taught value.`;
  return describeTool(name, routineArguments(routine).describe(description));
}
