import { reaches } from './aim.ts';

const clickEvents = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
];
/** Should the end of a guard never be announced, the person's own clicks must still get through. */
const longestGuard = 5000;

let guard: { element: Element; until: number; missed?: boolean } | undefined;

function onClickEvent(event: Event): void {
  if (!guard || !event.isTrusted || Date.now() > guard.until) return;
  const { clientX: x, clientY: y } = event as MouseEvent;
  guard.missed ??= !reaches(guard.element, { x, y });
  if (!guard.missed) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Before the page's own listeners, so that it never hears a click that is held back. */
export function listenForStrayClicks(): void {
  for (const type of clickEvents) addEventListener(type, onClickEvent, { capture: true });
}

/** A page can shift between aiming and clicking. The next click is held back unless it lands on this element. */
export function guardClick(element: Element): true {
  guard = { element, until: Date.now() + longestGuard };
  return true;
}

/** Whether the click was held back. */
export function endGuard(): boolean {
  const missed = guard?.missed === true;
  guard = undefined;
  return missed;
}
