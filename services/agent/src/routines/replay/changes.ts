import type { RoutineTask } from '@watch-and-learn/contracts';
import { playedSteps } from './fill.ts';
import { writesAt } from './going-back.ts';
import { stretchAt } from './stretches.ts';
import { setsOff, soundsFinal } from './writes.ts';

/** Whether the task's next action may change the site, so that running the routine again could do it twice. */
export function mayChangeSite(task: RoutineTask): boolean {
  const { position, reopen, repair } = task;
  if (reopen || repair?.next?.kind === 'move') return false;
  const steps = playedSteps(task);
  const step = steps[position];
  if (!step || stretchAt(steps, position)) return false;
  if (writesAt(steps, position)) return true;
  // An old site may save by a link or by GET, and then only the words tell.
  return setsOff(step) && soundsFinal(step.action) && !steps.some((_, at) => at > position && writesAt(steps, at));
}
