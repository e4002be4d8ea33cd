import type { Routine, Step } from '@watch-and-learn/contracts';
import { bind, type Binding } from './bind.ts';
import { Message } from './message.ts';
import { compileWording } from './pattern.ts';

export interface RoutineMatch extends Binding {
  routine: Routine;
  /** The wording has one telling word at most, as `Go to {page}` has. */
  terse: boolean;
}

const mostMatches = 20;

/** Every distinct best way in which the whole message fits a routine. More than one means: ask. */
export function matchRoutines(text: string, routines: Routine[]): RoutineMatch[] {
  const message = new Message(text);
  const candidates = routines
    .flatMap((routine) => routine.wordings.map((wording) => ({ routine, pattern: compileWording(wording) })))
    .sort((a, b) => b.pattern.words - a.pattern.words || b.routine.createdAt.localeCompare(a.routine.createdAt));

  const matches = new Map<string, RoutineMatch>();
  const newest = new Map<string, RoutineMatch>();
  let mostWords = 0;
  for (const { routine, pattern } of candidates) {
    if (pattern.words < mostWords || matches.size >= mostMatches) break;
    // Worded alike and begun on the same site, the newer routine is the older one taught again.
    const task = `${startOrigin(routine)} ${pattern.identity}`;
    for (const binding of bind(message, pattern, routine.parameters)) {
      const newer = newest.get(task);
      if (newer && newer.routine !== routine && (newer.asTaught || !binding.asTaught)) continue;
      const match = { ...binding, routine, terse: pattern.tellingWords <= 1 };
      matches.set(JSON.stringify([routine.id, Object.entries(binding.values).sort()]), match);
      if (!newer?.asTaught) newest.set(task, match);
      mostWords = pattern.words;
    }
  }
  const all = [...matches.values()];
  return all.some(({ asTaught }) => asTaught) ? all.filter(({ asTaught }) => asTaught) : all;
}

export function startOrigin({ steps }: { steps: Step[] }): string | undefined {
  const action = steps[0]?.action;
  return action?.type === 'navigate' ? URL.parse(action.url)?.origin : undefined;
}
