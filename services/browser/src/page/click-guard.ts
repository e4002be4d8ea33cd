import { reaches } from './aim.ts';
import { eventTarget } from './dom.ts';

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

let guard: { element: Element; until: number; missed?: boolean; pressed?: Element } | undefined;

/** After the page's handlers. A menu that the press itself opens over the element is what the press was for. */
function afterPress(event: MouseEvent): void {
  if (!guard || !event.isTrusted) return;
  guard.pressed = reaches(guard.element, { x: event.clientX, y: event.clientY }) ? eventTarget(event) : undefined;
}

/** What comes over the element between press and release takes its click. A second press could act twice. */
function returnStolenClick(event: MouseEvent): boolean {
  if (!guard?.pressed) return false;
  const { element, pressed } = guard;
  guard.pressed = undefined;
  if (!pressed.isConnected || event.composedPath().some((each) => each === pressed || each === element)) return false;
  if (reaches(element, { x: event.clientX, y: event.clientY })) return false;
  pressed.dispatchEvent(new MouseEvent('click', event));
  return true;
}

function onClickEvent(event: Event): void {
  if (!guard || !event.isTrusted || Date.now() > guard.until) return;
  const { clientX: x, clientY: y } = event as MouseEvent;
  guard.missed ??= !reaches(guard.element, { x, y });
  if (!guard.missed && !(event.type === 'click' && returnStolenClick(event as MouseEvent))) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Before the page's own listeners, so that it never hears a click that is held back. */
export function listenForStrayClicks(): void {
  for (const type of clickEvents) addEventListener(type, onClickEvent, { capture: true });
  addEventListener('mousedown', afterPress);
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
