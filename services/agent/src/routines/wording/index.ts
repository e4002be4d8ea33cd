import type { Routine } from '@watch-and-learn/contracts';
import { bind } from './bind.ts';
import { Message } from './message.ts';
import { compileWording } from './pattern.ts';

interface RoutineMatch {
  routine: Routine;
  values: Record<string, string>;
}

const mostMatches = 20;

/** Every distinct best way in which the whole message fits a routine. More than one means: ask. */
export function matchRoutines(text: string, routines: Routine[]): RoutineMatch[] {
  const message = new Message(text);
  const candidates = routines
    .flatMap((routine) => routine.wordings.map((wording) => ({ routine, pattern: compileWording(wording) })))
    .sort((a, b) => b.pattern.words - a.pattern.words || b.routine.createdAt.localeCompare(a.routine.createdAt));

  const matches = new Map<string, RoutineMatch>();
  const tried = new Set<string>();
  let mostWords = 0;
  for (const { routine, pattern } of candidates) {
    if (pattern.words < mostWords || matches.size >= mostMatches) break;
    if (tried.has(pattern.identity)) continue;
    tried.add(pattern.identity);
    for (const values of bind(message, pattern, routine.parameters)) {
      matches.set(JSON.stringify([routine.id, Object.entries(values).sort()]), { routine, values });
      mostWords = pattern.words;
    }
  }
  return [...matches.values()];
}
