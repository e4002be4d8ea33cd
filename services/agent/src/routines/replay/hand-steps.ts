import type { Action, RoutineTask, Step, Target } from '@watch-and-learn/contracts';
import { fold } from '../wording/tokens.ts';
import { playedSteps } from './fill.ts';

/**
 * Marks the coming steps that the person has just done. They may fill a form in any order, but a step that
 * caused something is never jumped over: what looks like a later step may be another matter altogether.
 */
export function creditHandSteps(task: RoutineTask, handSteps: Step[]): RoutineTask {
  const leftOut = new Map(task.leftOut.map((each) => [each.position, each]));
  const steps = playedSteps(task);
  const unmatched = [...task.handSteps];
  for (const hand of handSteps) {
    const pending = [...steps.entries()].filter(([position]) => position >= task.position && !leftOut.has(position));
    const barrier = pending.findIndex(([, step]) => movesOn(step));
    const reachable = barrier < 0 ? pending : pending.slice(0, barrier + 1);
    const match = reachable.find(([, step]) => isSameIntent(step, hand));
    if (!match) {
      unmatched.push(hand);
      continue;
    }
    if (movesOn(match[1])) for (const [position] of reachable) leftOut.set(position, { position, why: 'passed' });
    leftOut.set(match[0], { position: match[0], why: 'done' });
  }
  return { ...task, leftOut: [...leftOut.values()], handSteps: unmatched };
}

/** On the person's word only: a click by hand that fits no step may have been anything, such as “Next page”. */
export function skipHaltedStep(task: RoutineTask): RoutineTask {
  if (task.leftOut.some(({ position }) => position === task.position)) return task;
  const halted = playedSteps(task)[task.position];
  const standIn = task.handSteps.findIndex(({ action }) => action.type === halted?.action.type);
  const leftOut = [...task.leftOut, { position: task.position, why: 'replaced' as const }];
  return creditHandSteps({ ...task, leftOut, handSteps: [] }, task.handSteps.slice(standIn + 1));
}

/** Those that follow the sending of the last secret. */
export function afterSigningIn(handSteps: Step[]): Step[] {
  const secret = handSteps.findLastIndex(({ action }) => action.type === 'type' && action.secret);
  const sending = handSteps.findIndex((step, index) => index > secret && movesOn(step));
  return secret < 0 ? handSteps : handSteps.slice(sending < 0 ? secret + 1 : sending + 1);
}

export function isSameAction(planned: Action, hand: Action): boolean {
  if (planned.type !== hand.type) return false;
  if ('target' in planned && 'target' in hand && planned.target && hand.target) {
    if (identify(planned.target) !== identify(hand.target)) return false;
  }
  return gist(planned) === gist(hand);
}

function movesOn({ action, effects }: Step): boolean {
  if (['type', 'select', 'check', 'upload', 'hover', 'scroll', 'expect'].includes(action.type)) return false;
  if (action.type === 'click') return effects.length > 0 || action.target.role !== 'textbox';
  return action.type !== 'press' || effects.length > 0 || !action.key.endsWith('Tab');
}

function isSameIntent(planned: Step, hand: Step): boolean {
  if (isSameAction(planned.action, hand.action)) return true;
  // Enter and a form's button send the same thing.
  const kinds = [planned.action.type, hand.action.type];
  return kinds.includes('click') && kinds.includes('press') && sent(planned).some((each) => sent(hand).includes(each));
}

function sent({ effects }: Step): string[] {
  return effects.flatMap((effect) =>
    effect.type === 'request' && effect.method !== 'GET' && !effect.optional ? [`${effect.method} ${effect.url}`] : [],
  );
}

export function identify({ label, name, placeholder, text, attributes, path, row }: Target): string {
  const caption = label || name || placeholder || attributes.name || text || attributes.id || path;
  return fold(JSON.stringify([caption, row?.identity]));
}

export function gist(action: Action): string | undefined {
  switch (action.type) {
    case 'navigate':
      return URL.parse(action.url)?.href;
    case 'history':
      return action.move;
    case 'click':
      return `${action.button ?? 'left'} ${action.count ?? 1}`;
    case 'type':
      return action.secret ? undefined : action.value;
    case 'press':
      return action.key;
    case 'select':
      return fold(JSON.stringify(action.values));
    case 'check':
      return String(action.checked);
    case 'drag':
      return identify(action.destination);
    case 'scroll':
      return action.direction;
    case 'dialog':
      return String(action.accept);
    case 'tab':
      return action.operation;
    case 'upload':
      return JSON.stringify(action.files.map(({ name }) => name));
    case 'read':
      return action.name;
    case 'expect':
    case 'hover':
      return undefined;
  }
}
