/** Repairs go into the run's own copy of the steps, and from there into the routine once the run has succeeded. */
import { isDeepStrictEqual } from 'node:util';
import type { Amendment, Repairer, Routine, RoutineTask, ShownStep, Step } from '@watch-and-learn/contracts';
import type { Library } from '../library.ts';
import { itemsOf, playedSteps } from '../replay/fill.ts';
import { summarizeRoutineStep } from '../step-summary.ts';
import { type Forms, isTiedTo } from './retarget.ts';

export function formsAt(task: RoutineTask, position = task.position): Forms {
  const played = playedSteps(task)[position] as Step;
  return { played, taught: task.steps.find(({ id }) => id === played.id) as Step };
}

/** A step in the routine's form, with the values that the step at the task's position has. */
export function playedInPlace(task: RoutineTask, step: Step): Step {
  const { id } = formsAt(task).taught;
  const steps = task.steps.map((other) => (other.id === id ? step : other));
  return playedSteps({ ...task, steps })[task.position] as Step;
}

function suitsOtherRuns(task: RoutineTask, { step, before }: Amendment): boolean {
  const read = Object.values(task.read ?? {}).filter((value) => typeof value === 'string');
  const typed = playedSteps(task).flatMap(({ action }) => (action.type === 'type' ? action.value : []));
  const items = task.parameters.flatMap(({ name, kind }) => (kind === 'list' ? itemsOf(name, task) : []));
  const values = [...Object.values({ ...task.use.reused, ...task.use.arguments }), ...items, ...read, ...typed];
  // A word that the taught target had too is the site's own.
  const foreign = values.filter((value) => !isTiedTo([value], formsAt(task).taught));
  return ![step, ...before].some((each) => isTiedTo(foreign, each));
}

/** Notes that the step at the task's position was repaired. An amendment also serves the later rounds of a list. */
export function withRepair(task: RoutineTask, by: Repairer, amendment: Amendment | undefined): RoutineTask {
  const played = playedSteps(task);
  const { id } = formsAt(task).taught;
  // In a list's later round the first repair's moves are steps already, and opening a menu twice would shut it.
  const movesAgain = Boolean(amendment?.before.length) && task.repairs?.some((each) => each.kept && each.stepId === id);
  const kept = amendment !== undefined && !movesAgain && suitsOtherRuns(task, amendment);
  const repairs = [...(task.repairs ?? []), { stepId: id, by, kept }];
  if (!kept) return { ...task, repairs };

  const moved = (position: number): number =>
    position + amendment.before.length * played.slice(0, position + 1).filter((step) => step.id === id).length;
  return {
    ...task,
    repairs,
    steps: task.steps.flatMap((step) => (step.id === id ? [...amendment.before, amendment.step] : step)),
    position: moved(task.position),
    downloads: task.downloads?.map((each) => ({ ...each, position: moved(each.position) })),
    inDoubt: task.inDoubt === undefined ? undefined : moved(task.inDoubt),
    leftOut: task.leftOut.map((each) => ({ ...each, position: moved(each.position) })),
  };
}

/** A repaired step keeps its taught picture. */
function revisedSteps(routine: Routine, { steps, repairs = [] }: RoutineTask): ShownStep[] {
  return steps.map((step) => {
    const old = routine.steps.find(({ id }) => id === step.id);
    if (old && !repairs.some(({ stepId, kept }) => kept && stepId === step.id)) return old;
    return { ...old, ...step, summary: summarizeRoutineStep(step) };
  });
}

/** The version that holds the run's repairs. None if the routine is someone else's, or has changed meanwhile. */
export async function keepRepairs(
  task: RoutineTask,
  ownerId: string,
  library: Pick<Library, 'get' | 'revise'>,
): Promise<number | undefined> {
  if (task.use.partial || !task.repairs?.some(({ kept }) => kept)) return undefined;
  const { id, version } = task.use;
  const revised = await library.revise(ownerId, id, 'repaired', (routine) =>
    routine.version === version ? { steps: revisedSteps(routine, task) } : undefined,
  );
  if (revised) return revised.version;

  // The replica that saved it may have died before it could say so.
  const now = await library.get(ownerId, id);
  const asStored = (value: unknown): unknown => JSON.parse(JSON.stringify(value));
  const isThisOne =
    now?.version === version + 1 && isDeepStrictEqual(asStored(now.steps), asStored(revisedSteps(now, task)));
  return isThisOne ? now.version : undefined;
}
