import type { Target } from '@watch-and-learn/contracts';
import { clickedElement, isField } from '../controls.ts';
import { describe } from '../describe.ts';
import { allElements, boundsOf, eventTarget, floats, isVisible, lineage } from '../dom.ts';
import { entryOf, titleOf } from '../widgets/entries.ts';
import { gestureOf, reportGesture } from './report.ts';

/** The pointer's stay on one element. */
interface Visit {
  element: Element;
  from: number;
  to: number;
}

/** A menu may open late, or fade in after the pointer has moved on into it. */
const longestDelay = 1500;
const afterLeaving = 400;
/** How far from what opened it a menu may stand. */
const gap = 24;

const observer = new MutationObserver(lookSoon);
let shown: Set<Element> | undefined;
let hosts = new WeakMap<Element, Element>();
let visits: Visit[] = [];
let pointedAt: Element | undefined;
let pressedAt = 0;
let timer: ReturnType<typeof setTimeout> | undefined;
let restUntil = 0;

function shows(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return false;
  const { right, width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && right + scrollX > 0;
}

function isBeside(one: Element, other: Element): boolean {
  const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  return a.left < b.right + gap && b.left < a.right + gap && a.top < b.bottom + gap && b.top < a.bottom + gap;
}

/** Whether pointing at `element` may be what brought up `revealed`. */
function mayReveal(element: Element, revealed: Element): boolean {
  const isSmall = (each: Element): boolean => boundsOf(each).height < innerHeight / 2;
  if (isField(element) || !isVisible(element) || !isSmall(element) || lineage(element).includes(revealed)) return false;
  const around = lineage(revealed).slice(1);
  const shared = lineage(element).find((each) => around.includes(each));
  if (shared && isSmall(shared) && around.indexOf(shared) < 4) return true;
  return floats(revealed) && isBeside(entryOf(element), revealed);
}

/** Notes, for all that has come to show, the visit that it is due to. */
function look(): void {
  clearTimeout(timer);
  timer = undefined;
  if (!shown) return;
  const [before, now] = [shown, Date.now()];
  const showing = (shown = new Set(allElements().filter(shows)));
  visits = visits.filter(({ to }) => now - to < afterLeaving);
  // What a click brings up may come while the pointer is moving on.
  const causes = visits.filter(
    ({ element, from }) => before.has(element) && now - from < (now - pressedAt < 300 ? 80 : longestDelay),
  );
  for (const element of shown.difference(before)) {
    const outer =
      causes.length > 0 ? lineage(element).find((each) => each !== element && showing.has(each)) : undefined;
    const isOutermost = outer !== undefined && before.has(outer);
    const cause = isOutermost ? causes.findLast((visit) => mayReveal(visit.element, element)) : undefined;
    if (cause) hosts.set(element, cause.element);
    else hosts.delete(element);
  }
  // A large page is read less often, so that it stays responsive.
  restUntil = Date.now() + 5 * (Date.now() - now);
}

export function lookSoon(): void {
  if (shown) timer ??= setTimeout(look, Math.max(restUntil - Date.now(), 10));
}

export function onHover(event: PointerEvent): void {
  const element = eventTarget(event);
  if (!shown || !element || element === pointedAt || event.buttons !== 0) return;
  const [now, last] = [Date.now(), visits.at(-1)];
  if (last?.to === Infinity) last.to = now;
  pointedAt = element;
  visits.push({ element, from: now, to: Infinity });
  if (now >= restUntil) look();
  else lookSoon();
}

/** What shows from now on is due to this press or key, until the pointer comes to something else. */
export function forgetVisits(): void {
  visits = [];
  pressedAt = Date.now();
  lookSoon();
}

/** The element that is pointed at, as it is best found again: by words that are not those of its menu. */
function hostFor(pointed: Element, revealed: Element): Element {
  const element = clickedElement(pointed);
  const around = lineage(revealed);
  if (!around.includes(element) && !element.matches('td, [role=gridcell]')) return element;
  const title = titleOf(around.includes(element) ? element : entryOf(element));
  return title && !lineage(title).includes(revealed) ? clickedElement(title) : element;
}

/** It is described while its menu is open, and will be sought while that is shut. */
function describeShut(host: Element, revealed: Element): Target {
  const hiding = floats(revealed) ? revealed.animate({ display: ['none', 'none'] }, { fill: 'both' }) : undefined;
  const target = describe(host);
  hiding?.cancel();
  return target;
}

function liesWithin(element: Element, row: Element): boolean {
  const [own, { y, height }] = [boundsOf(element), boundsOf(row)];
  const middle = own.y + own.height / 2;
  return row.contains(element) && middle >= y && middle <= y + height && own.x < boundsOf(row).x + boundsOf(row).width;
}

/** The hosts that are pointed at on the way to an element, outermost first, and then the element itself. */
function wayTo(element: Element, target: Target, depth = 0): Target[] {
  const revealed = lineage(element).find((each) => hosts.has(each));
  const pointed = revealed && hosts.get(revealed);
  if (!revealed || !pointed || !isVisible(pointed) || depth > 4) return [target];
  const row = entryOf(pointed);
  const isRowAction = liesWithin(element, row);
  // A replay points at a row by itself, whichever row a parameter picks.
  if (isRowAction && target.row?.identity !== undefined) return wayTo(row, target, depth + 1);
  const host = hostFor(pointed, revealed);
  // A menu's other entries are no row: they say nothing about this one.
  const isInMenu = !isRowAction && row.contains(revealed) && floats(revealed);
  return [...wayTo(host, describeShut(host, revealed), depth + 1), isInMenu ? { ...target, row: undefined } : target];
}

/** Reports the hovers without which the element would not be showing, and gives it as it is to be sought after them. */
export function afterHovers(element: Element): Target {
  look();
  const way = wayTo(element, describe(element));
  for (const target of way.slice(0, -1)) reportGesture(gestureOf({ type: 'hover', target }));
  return way.at(-1) as Target;
}

/** Reading the whole page at each move has a cost, so it is done only during a recording. */
export function watchHovers(watch: boolean): void {
  observer.disconnect();
  [hosts, visits, pointedAt] = [new WeakMap(), [], undefined];
  shown = watch ? new Set() : undefined;
  if (watch) observer.observe(document, { subtree: true, childList: true, attributes: true });
  look();
}
