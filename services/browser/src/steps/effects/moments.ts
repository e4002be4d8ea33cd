import type { Action } from '@watch-and-learn/contracts';
import { type Happening, isWrite, ofKind } from './happenings.ts';

/** How long after a step a page may still be reacting to it. */
export const afterglow = 2500;

export interface Taught {
  action: Action;
  tab: object;
  secret?: boolean;
  /** From when on the page's reactions are due to it. */
  since: number;
  /** Its last input. */
  time: number;
}

/** A step with all that happened between it and the next. */
export interface Moment extends Taught {
  happenings: Happening[];
  /** All that has been typed or selected up to here. */
  values: string[];
  /** What the targets up to here were called. One of them may be the record that the task is about. */
  names: string[];
}

export function valuesOf(action: Action): string[] {
  if (action.type === 'select') return action.values;
  return (action.type === 'type' || action.type === 'dialog') && action.value ? [action.value] : [];
}

function namesOf(action: Action): string[] {
  const target = action.type === 'click' ? action.target : undefined;
  return [target?.row?.identity, target?.role === 'link' ? target.name : undefined].flatMap((name) => name ?? []);
}

/** A slow answer to the step's own request lengthens the time in which the page may react. */
function endOf(step: Taught, following: Happening[]): number {
  const answers = ofKind(following, 'request')
    .filter((each) => each.time <= step.time + afterglow && !each.unprompted && (each.document || isWrite(each)))
    .map((each) => each.endedAt ?? 0);
  return Math.max(step.time, ...answers) + afterglow;
}

export function momentsOf(steps: Taught[], happenings: Happening[]): Moment[] {
  let [values, names]: [string[], string[]] = [[], []];
  return steps.map((step, index) => {
    values = [...new Set([...values, ...valuesOf(step.action)])].slice(-50);
    names = [...names, ...namesOf(step.action)].slice(-50);
    // Reading and moving between tabs cause nothing, and opening an address is checked by itself.
    if (['tab', 'read', 'navigate', 'history'].includes(step.action.type))
      return { ...step, values, names, happenings: [] };
    const next = steps.slice(index + 1).find(({ action }) => !['tab', 'read'].includes(action.type))?.since ?? Infinity;
    const following = happenings.filter(({ time }) => time >= step.since && time < next);
    const end = endOf(step, following);
    return { ...step, values, names, happenings: following.filter(({ time }) => time <= end) };
  });
}
