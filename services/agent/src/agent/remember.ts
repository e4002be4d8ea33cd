import type { AgentTask, Routine, Template } from '@watch-and-learn/contracts';
import { dateContext, type Locale, planRoutine } from '../routines/replay/plan.ts';
import { saysRanWhole } from '../routines/replay/reply.ts';
import { deriveWording } from '../routines/wording/derive.ts';
import { onlyLooks } from './browser-tools.ts';
import { givenArguments, routineArguments } from './routine-tools.ts';

export interface WordingKeeper {
  get(ownerId: string, id: string): Promise<Routine | undefined>;
  rememberWording(ownerId: string, id: string, wording: Template): Promise<void>;
}

/** After a run that was one routine and nothing else, its message runs that routine next time, with no model. */
export async function rememberWording(
  task: AgentTask,
  ownerId: string,
  routines: WordingKeeper,
  locale: Locale,
): Promise<void> {
  const [call, another] = task.turns
    .flatMap(({ calls }) => calls)
    .filter((each) => !['finish', 'take_note'].includes(each.name) && !onlyLooks(each));
  const { routineId } = task.similar?.find(({ tool }) => tool === call?.name) ?? {};
  // A further message, a step by hand or a command that began the run all had a part in what was done.
  const wasHelped = task.turns.some(({ notices }) => notices.some(({ from, quoted }) => from === 'person' || quoted));
  if (!routineId || another || wasHelped || call?.result?.status !== 'done' || !saysRanWhole(call.result.quoted ?? ''))
    return;

  const routine = await routines.get(ownerId, routineId);
  const given = routine?.ownerId === ownerId ? routineArguments(routine).safeParse(call.arguments).data : undefined;
  if (!routine || !given) return;
  const { use } = planRoutine(routine, givenArguments(given), task.goal, locale).task;
  const wording = deriveWording(task.goal, routine, use.arguments, dateContext(routine, locale));
  if (wording) await routines.rememberWording(ownerId, routineId, wording);
}
