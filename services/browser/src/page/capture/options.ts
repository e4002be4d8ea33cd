import { describe } from '../describe.ts';
import { closest, isVisible } from '../dom.ts';
import { gestureOf, report, reportGesture } from './report.ts';

/** The steps of the keys that have moved through an open list. */
let moves: string[] = [];

/** The option that the keyboard is on. */
export function activeOption(focused: Element): Element | undefined {
  const option = closest(focused, '[role=option]') ?? focused.ariaActiveDescendantElement;
  return option?.matches('[role=option]') && isVisible(option) ? option : undefined;
}

export function noteMoveInList(step: string | undefined): void {
  moves = step === undefined ? [] : [...moves, step];
}

/** Which option was chosen matters, and not how many keys led to it, so it is a click on that option. */
export function chooseByKey(option: Element): void {
  for (const key of moves.splice(0).reverse()) report({ kind: 'withdrawn', key });
  reportGesture(gestureOf({ type: 'click', target: describe(option) }));
}
