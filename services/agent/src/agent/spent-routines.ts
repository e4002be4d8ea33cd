/** A routine that may have written is not called again in the same run, since that would write twice. */
import type { AgentTask, RoutineTask } from '@watch-and-learn/contracts';
import { playedSteps } from '../routines/replay/fill.ts';
import { writesAt } from '../routines/replay/going-back.ts';
import { fold } from '../routines/wording/tokens.ts';

function valuesOf({ use }: RoutineTask): string {
  return fold(JSON.stringify(Object.entries({ ...use.reused, ...use.arguments }).sort()));
}

/** One that `finished` may be called with other values. Of any other, it is not known what it has left behind. */
export function withSpent(task: AgentTask, routine: RoutineTask, finished = false): AgentTask {
  const steps = playedSteps(routine);
  const reached = [...steps.keys()].slice(0, routine.position + 1);
  const mayHaveWritten = routine.inDoubt !== undefined || reached.some((position) => writesAt(steps, position));
  if (!mayHaveWritten) return task;
  const { id } = routine.use;
  const others = (task.spentRoutines ?? []).filter((each) => each.id !== id || each.values !== undefined);
  return { ...task, spentRoutines: [...others, { id, ...(finished && { values: valuesOf(routine) }) }] };
}

export function isSpent({ spentRoutines = [] }: AgentTask, routine: RoutineTask): boolean {
  return spentRoutines.some(
    ({ id, values }) => id === routine.use.id && (values ?? valuesOf(routine)) === valuesOf(routine),
  );
}
