/** Which of the person's steps took a halted step's place, and what of that a routine can learn. */
import type { Action, Amendment, RoutineTask, Step } from '@watch-and-learn/contracts';
import { playedSteps } from '../replay/fill.ts';
import { fillsForm } from '../replay/going-back.ts';
import { gist, isSameAction } from '../replay/hand-steps.ts';
import { stretchAt } from '../replay/stretches.ts';
import { controlOf, riskOf, setsOff, soundsFinal } from '../replay/writes.ts';
import { captionOf } from '../step-summary.ts';
import { formsAt } from './amendments.ts';
import { asRoutineStep, retarget } from './retarget.ts';
import { isTaughtRisk, misfitOf } from './vetting.ts';

const mostMoves = 3;
const closing = /^(?:[x×✕]$|close|dismiss|cancel|hide|not now|no thanks|got it)/i;
const inertTags = /^(?:html|body|main|section|form|p|h[1-6]|table|tr|td|label)$/;

/** What the browser has seen of the step since it halted. */
export interface Evidence {
  /** Absent for a step with no effect that would tell. */
  came?: boolean;
  handStepId?: string;
  /** Its own target is still missing, and the next step's has turned up. */
  ledOn: boolean;
}

function entersSame(planned: Action, hand: Action): boolean {
  if (planned.type === 'type' && hand.type === 'type' && planned.secret?.origin !== hand.secret?.origin) return false;
  return planned.type === hand.type && gist(planned) === gist(hand);
}

/** A form's Delete may go to the same address as its Save. */
function isTamer(task: RoutineTask, position: number, { action }: Step): boolean {
  const risk = riskOf(action);
  return !risk || isTaughtRisk(task, formsAt(task, position).played, risk);
}

function fits(task: RoutineTask, position: number, hand: Step): boolean {
  const opener = task.handSteps[task.handSteps.indexOf(hand) - 1];
  return isTamer(task, position, hand) && !misfitOf(task, position, hand.action, opener?.action);
}

/** The step by hand that is shown to have done the one at `position`. */
export function findStandIn(task: RoutineTask, position: number, evidence: Evidence): Step | undefined {
  const [step, next] = playedSteps(task).slice(position) as [Step, Step?];
  const { came, handStepId, ledOn } = evidence;
  const fitting = task.handSteps.filter((hand) => fits(task, position, hand));
  if (fillsForm(step)) return fitting.findLast(({ action }) => entersSame(step.action, action));

  const pressing = fitting.filter(setsOff);
  if (came !== undefined) {
    const cause = task.handSteps.findIndex(({ id }) => id === handStepId);
    if (!came || cause < 0) return undefined;
    // What caused it may be the “Yes” of a question that the site now asks first.
    const [before, last] = [task.handSteps[cause - 1], task.handSteps[cause] as Step];
    if (pressing.includes(last)) return last;
    const confirms = isTamer(task, position, last) && !controlOf(last.action)?.row?.identity;
    return confirms && before && pressing.includes(before) ? before : undefined;
  }
  const sequel = task.handSteps.findIndex(({ action }) => next !== undefined && isSameAction(next.action, action));
  if (sequel >= 0 && !task.halt?.nextWasThere)
    return pressing.findLast((hand) => task.handSteps.indexOf(hand) < sequel);
  return ledOn ? pressing.at(-1) : undefined;
}

/** A click on a field or on nothing, or one that closes something which may not be there next time. */
function isIdle(step: Step): boolean {
  const { action } = step;
  if (action.type !== 'click') return action.type === 'press' && !setsOff(step);
  const isInert = !action.target.role?.match(/button|tab$/) && inertTags.test(action.target.tag);
  return !setsOff(step) || isInert || closing.test(captionOf(action.target) ?? '');
}

function mayReveal({ action }: Step): boolean {
  if (action.type === 'hover') return true;
  if (action.type !== 'click' || soundsFinal(action) || action.target.group?.submits) return false;
  return action.target.role !== 'link' || /^(?:#|javascript:|$)/.test(action.target.attributes.href ?? '');
}

/**
 * What a routine learns from `before` and then `standIn`, or from `before` alone if the taught target then turned up.
 * Nothing if the person did more than open something, or the site had not changed.
 */
export function lessonOf(task: RoutineTask, position: number, before: Step[], standIn?: Step): Amendment | undefined {
  const moves = before.filter((step) => !isIdle(step));
  const isTeachable = task.halt?.cause === 'page' && stretchAt(playedSteps(task), position)?.kind !== 'sign-in';
  if (!isTeachable || moves.length > mostMoves || !moves.every(mayReveal)) return undefined;
  // Without a new target, only something that was missing and has been brought out is worth keeping.
  if (!standIn && (moves.length === 0 || task.halt?.failure.code !== 'target_not_found')) return undefined;

  const forms = formsAt(task, position);
  if (
    standIn &&
    standIn.action.type !== forms.taught.action.type &&
    !['click', 'press'].includes(forms.taught.action.type)
  )
    return undefined;
  return {
    step: standIn ? retarget(forms, standIn.action) : forms.taught,
    before: moves.map(({ id, action }) => asRoutineStep(id, action, forms)),
  };
}
