/** Finding the way again after a sign-in, a CAPTCHA or a crash, by steps that wrote nothing. */
import type { RoutineTask, Step } from '@watch-and-learn/contracts';
import type { RunContext } from '../../runs/context.ts';
import { playedSteps } from './fill.ts';
import { stretchAt } from './stretches.ts';
import { leadsElsewhere, soundsFinal, writes } from './writes.ts';

export interface Way {
  position: number;
  reopen?: string;
}

export function fillsForm({ action }: Step): boolean {
  return ['type', 'select', 'check', 'upload'].includes(action.type);
}

/** Signing in again does no harm. */
export function writesAt(steps: Step[], position: number): boolean {
  const step = steps[position];
  return step !== undefined && writes(step, steps) && !stretchAt(steps, position);
}

/** The position of the first step to come that writes. */
export function nextWrite(task: RoutineTask): number | undefined {
  const steps = playedSteps(task);
  const isToCome = (at: number): boolean =>
    at >= task.position && !task.leftOut.some(({ position }) => position === at);
  return [...steps.keys()].find((at) => isToCome(at) && writesAt(steps, at));
}

/** Those since the page at `position` was opened. */
function stepsOnPage(steps: Step[], position: number): Step[] {
  const before = steps.slice(0, position);
  return before.slice(before.findLastIndex(leadsElsewhere) + 1);
}

/** Where to begin again so as to come to `position` with its page as it was, if that can be done. */
export function wayBack(steps: Step[], position: number, urlAfterWrite: string | undefined): Way | undefined {
  for (let at = position - 1; at >= 0; at--) {
    const step = steps[at] as Step;
    if (step.action.type === 'navigate' && !writesAt(steps, at)) return { position: at };
    if (['tab', 'history'].includes(step.action.type) || step.effects.some(({ type }) => type === 'popup')) break;
    if (!writesAt(steps, at)) continue;
    // A write in the middle of a form, such as a check of one field, leaves fields before it that would stay empty.
    const endsForm = leadsElsewhere(step) || soundsFinal(step.action) || !stepsOnPage(steps, at + 1).some(fillsForm);
    return endsForm && urlAfterWrite ? { position: at + 1, reopen: urlAfterWrite } : undefined;
  }
  return position === 0 ? { position } : undefined;
}

/** The task at the step from which it can go on, or nothing if the page is lost and there is no way back. */
export async function findWayBack(task: RoutineTask, context: RunContext): Promise<RoutineTask | undefined> {
  const steps = playedSteps(task);
  const onPage = stepsOnPage(steps, task.position);
  const fills = onPage.filter(fillsForm);
  const { url, navigated, targets } = await context.survey({ targets: fills, since: task.halt?.since });
  // A field may be out of sight in a form's earlier part, but not after its page has been loaded again.
  const isIntact =
    onPage.length === 0 || (!navigated && targets.every((seen) => seen === 'filled' || seen === 'absent'));
  if (url === task.pageUrl && isIntact) return task;

  const way = wayBack(steps, task.position, task.urlAfterWrite);
  if (!way) return undefined;
  return {
    ...task,
    ...way,
    laps: (task.laps ?? 0) + 1,
    attempt: 0,
    started: task.started && way.position > 0,
    leftOut: task.leftOut.filter(({ position }) => position < way.position),
    handSteps: [],
    halt: undefined,
  };
}
