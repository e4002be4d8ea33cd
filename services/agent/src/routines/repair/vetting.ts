/** What the model may not do in a repair, whatever the page has told it. The browser process checks the rest. */
import type { Action, Intent, Risk, RoutineTask, Step } from '@watch-and-learn/contracts';
import { doubtAboutRoutine } from '../../agent/risks/doubts.ts';
import { findRisk } from '../../agent/risks/on-page.ts';
import { kindFor } from '../../secrets/needs.ts';
import { playedSteps } from '../replay/fill.ts';
import { identify } from '../replay/hand-steps.ts';
import { controlOf, riskOf, soundsFinal, writes } from '../replay/writes.ts';
import { formsAt } from './amendments.ts';
import { holdsPicks, isReachedThrough } from './retarget.ts';

/** Why the element that `seen` was done on cannot be the target of the step at `position`, by whoever's hand. */
export function misfitOf(task: RoutineTask, position: number, seen: Action, opener?: Action): string | undefined {
  const forms = formsAt(task, position);
  const { action, id } = forms.played;
  const found = controlOf(seen);
  if (!found)
    return controlOf(action) && !holdsPicks(forms, { tag: '', attributes: {} }) ? 'it has no target' : undefined;
  if (!holdsPicks(forms, found) && !isReachedThrough(forms, found, opener && controlOf(opener))) {
    return 'it is not in the row, or does not have the value, that the step is about';
  }
  const isOthers = (other: Step): boolean => {
    const [target, own] = [controlOf(other.action), controlOf(action)];
    const isSame = target !== undefined && identify(target) === identify(found);
    return (
      isSame && other.id !== id && other.action.type === action.type && !(own && identify(own) === identify(found))
    );
  };
  if (playedSteps(task).some(isOthers)) return 'another step of the routine is for that element';
  if (action.type === 'type' && action.secret && kindFor(found) !== kindFor(action.target)) {
    return 'it is no field for this kind of secret';
  }
  return undefined;
}

/** Its description says what a routine's “OK” or “Confirm” does. */
export function isTaughtRisk(task: RoutineTask, step: Step, risk: Risk): boolean {
  const described = writes(step, playedSteps(task)) ? (doubtAboutRoutine(task)?.deeds ?? []) : [];
  return riskOf(step.action) === risk || described.some((deed) => deed.risk === risk);
}

/** `intent` is that of the halted step, done on the element that the model chose. */
export function dangerOfChoice(task: RoutineTask, intent: Intent): string | undefined {
  const { played } = formsAt(task);
  const wrote = writes(played, playedSteps(task));
  const finding = findRisk(intent);
  if (finding && !(finding.vague && wrote) && !isTaughtRisk(task, played, finding.risk)) {
    return `it would ${finding.risk}, which the taught step did not`;
  }
  const turnsFinal =
    played.action.type === 'click' && !wrote && soundsFinal(intent.action) && !soundsFinal(played.action);
  return turnsFinal && intent.trigger?.submits ? 'it would send a form, which the taught step did not' : undefined;
}

/** `intent` is that of a click, also for a hover. */
export function dangerOfMove(intent: Intent): string | undefined {
  const { action, trigger } = intent;
  if (action.type !== 'click' || !trigger) return 'it is a field or a box, and opens nothing';
  if (findRisk(intent) || soundsFinal(action) || trigger.submits) return 'it may change something';
  return trigger.isLink && action.target.role !== 'tab' ? 'it leaves the page' : undefined;
}
