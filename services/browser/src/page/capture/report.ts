import { type Gesture, type PageMessage, reportBinding } from '../protocol.ts';
import { view } from '../view.ts';

export function report(message: PageMessage): void {
  const send = Reflect.get(globalThis, reportBinding) as (payload: string) => void;
  send(JSON.stringify(message));
}

let keys = 0;

export function newKey(): string {
  keys += 1;
  return String(keys);
}

/** A gesture as of now, to be reported at once or when it turns out to matter. */
export function gestureOf(action: Gesture['action']): Gesture {
  const time = Date.now();
  return { key: newKey(), action, since: time, time, view: view() };
}

let moves = 0;

/** Counts the gestures that do more than fill in a form. After one, going back to a field is a new step. */
export function movesSoFar(): number {
  return moves;
}

export function reportGesture(gesture: Gesture): void {
  if (!gesture.leavesField && !['type', 'select', 'check', 'hover'].includes(gesture.action.type)) moves += 1;
  report({ kind: 'gesture', gesture });
}

const waiting: (() => void)[] = [];

/** For what can be told only once the page's own handlers have had the event. */
export function afterHandlers(task: () => void): void {
  waiting.push(task);
  setTimeout(catchUp);
}

export function catchUp(): void {
  for (const task of waiting.splice(0)) task();
}

let settling: (() => void) | undefined;

/** For what a page may show only after an animation or an answer. It is checked again and again, until the next input. */
export function whileSettling(check: () => void): void {
  settling = check;
  for (const delay of [0, 100, 250, 500, 1000, 2000]) setTimeout(() => settling === check && check(), delay);
  setTimeout(() => settling === check && (settling = undefined), 2500);
}

/** Input outruns timers, so each new event first finishes the last one's work. */
export function finishWork(): void {
  catchUp();
  const check = settling;
  settling = undefined;
  check?.();
}
