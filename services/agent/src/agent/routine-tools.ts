import type { Routine, Tool } from '@watch-and-learn/contracts';
import { z } from 'zod';
import { clip } from './clip.ts';

/** The position keeps two names apart, also when neither description has a Latin letter. */
export function routineToolName({ description }: Routine, position: number): string {
  const words = description.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return ['routine', position + 1, ...words.slice(0, 5)].join('_').slice(0, 64);
}

/** Secret parameters are left out: the routine asks the person for them. */
export function routineArguments({ parameters }: Routine): z.ZodType<Record<string, string | undefined>> {
  const fields = parameters
    .filter(({ secret }) => !secret)
    .map(({ name, required }) => [name, required ? z.string() : z.string().optional()] as const);
  return z.strictObject(Object.fromEntries(fields));
}

/** Labels and taught values come from pages, so they are told in the quoted text and not here. */
export function routineTool(routine: Routine, name: string): Tool {
  return {
    name,
    description:
      `Replay, from its first step and with new values, the routine that the person taught as ` +
      `${JSON.stringify(clip(routine.description, 500))}. An optional argument that you leave out keeps its taught value.`,
    inputSchema: z.toJSONSchema(routineArguments(routine)),
  };
}
