import type { ActionOf } from '@watch-and-learn/contracts';
import { allElements, boundsOf, elementAt, isVisible, lineage, pathOf } from '../dom.ts';
import { elementOf } from '../handles.ts';
import type { Point } from '../protocol.ts';
import { afterDrawing } from './drawing.ts';
import { areAlike, entriesIn, entryOf, followEntry, headingOf, isInFlow } from './entries.ts';
import { pointIn } from './workspaces.ts';

export type Drop = Pick<ActionOf<'drag'>, 'side' | 'offset'>;

/** The pointer comes to `to` by way of `from`, since some lists go by the direction of its last move. */
export interface Approach {
  from: Point;
  to: Point;
}

/** A drag that a replay is making. */
interface Drag extends Drop {
  source: Element;
  destination: Element | undefined;
  entry: () => Element | undefined;
  neighbour: () => Element | undefined;
  list: Element | null;
  known: WeakSet<Element>;
  place: string;
  scene: string;
}

let drag: Drag | undefined;

export function placeOf(entry: Element): string {
  const list = entry.parentElement;
  return `${list && pathOf(list)} ${entriesIn(list, entry).indexOf(entry)}`;
}

function pictureOf(canvas: HTMLCanvasElement): string {
  try {
    return canvas.toDataURL();
  } catch {
    // It shows another origin's picture.
    return '';
  }
}

/** What any drop that does something changes. Scrolling does not. */
function sceneAround(source: Element): string {
  const [own, outer] = [boundsOf(source), boundsOf(lineage(entryOf(source))[1] ?? source)];
  const elements = allElements();
  const pictures = elements.filter((each) => each instanceof HTMLCanvasElement).map(pictureOf);
  const shapes = elements.filter((each) => each.matches('path, polyline')).map((each) => each.outerHTML);
  const place = [own.x - outer.x, own.y - outer.y, own.width, own.height].map(Math.round);
  return JSON.stringify([elements.length, document.body.innerText, pathOf(source), place, pictures, shapes]);
}

function columnUnder(heading: Element, list: Element | null): Element {
  const lists = allElements().filter((each) => list && areAlike(each, list) && each.className === list.className);
  const { height } = boundsOf(heading);
  return (
    lists.findLast((each) => headingOf(each) === heading) ??
    allElements().find((each) => list && areAlike(each, list) && headingOf(each) === heading) ??
    lineage(heading).find((each) => boundsOf(each).height > 2 * height) ??
    heading
  );
}

/** Whether `marker`, which is the entry or what keeps its place, stands where the drag should put the entry. */
function standsRight({ side, destination, neighbour, list }: Drag, entry: Element, marker: Element): boolean {
  const around = marker.parentElement;
  if (side === 'inside') {
    const heading = destination?.isConnected ? destination : neighbour();
    return heading !== undefined && lineage(marker).includes(columnUnder(heading, list));
  }
  const others = entriesIn(around, entry).filter((each) => each !== entry);
  const row = [...(around?.children ?? [])].filter((each) => each === marker || others.includes(each));
  const index = row.indexOf(marker);
  if (side === 'first' || side === 'last') return index === (side === 'first' ? 0 : row.length - 1);
  const other = neighbour();
  return other !== undefined && row[side === 'before' ? index + 1 : index - 1] === other;
}

function isIntoList({ side }: Drop): boolean {
  return ['before', 'after', 'inside', 'first', 'last'].includes(side ?? '');
}

/** Whether the drag has put its entry in the right place or, where no place was asked for, has changed anything. */
export function hasDropped(): boolean {
  if (!drag) return false;
  if (!isIntoList(drag)) return !drag.source.isConnected || sceneAround(drag.source) !== drag.scene;
  const entry = drag.entry();
  return entry !== undefined && isInFlow(entry) && standsRight(drag, entry, entry);
}

/** Gives the point at which the source was held when it was taught, if that is still on it. */
export function beginDrag(source: Element, to: number | undefined, drop: Drop, grip?: Point): { point?: Point } {
  const [entry, destination] = [entryOf(source), to === undefined ? undefined : elementOf(to)];
  const anchor = destination && (drop.side === 'inside' ? destination : entryOf(destination));
  drag = {
    ...{ ...drop, source, destination, list: entry.parentElement, known: new WeakSet(allElements()) },
    entry: followEntry(entry),
    neighbour: anchor ? followEntry(anchor) : (): undefined => undefined,
    place: placeOf(entry),
    scene: isIntoList(drop) ? '' : sceneAround(source),
  };
  const { x, y, width, height } = boundsOf(source);
  const point = grip && { x: x + width * grip.x, y: y + height * grip.y };
  const hit = point && elementAt(point.x, point.y);
  return { point: hit && lineage(hit).includes(source instanceof SVGElement ? source : entry) ? point : undefined };
}

function show(element: Element): DOMRect {
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  return element.getBoundingClientRect();
}

function edgeOf(other: Element, leading: boolean): Approach {
  const { x, y, width, height } = show(other);
  const tops = entriesIn(other.parentElement, other).map((each) => boundsOf(each).y);
  const across = tops.length > 1 && Math.abs((tops[0] ?? 0) - (tops[1] ?? 0)) < height / 4;
  const at = (share: number): Point =>
    across ? { x: x + width * share, y: y + height / 2 } : { x: x + width / 2, y: y + height * share };
  return leading ? { from: at(0.35), to: at(0.2) } : { from: at(0.65), to: at(0.8) };
}

function straightTo(to: Point): Approach {
  return { from: { x: to.x - 2, y: to.y - 2 }, to };
}

export function approachOnto(destination: Element, { offset }: Drop): Approach | undefined {
  if (offset) {
    const point = pointIn(destination, offset);
    return point && straightTo(point);
  }
  const { x, y, width, height } = show(destination);
  return straightTo({ x: x + width / 2, y: y + height / 2 });
}

function approachInList({ side, neighbour, list }: Drag, entry: Element, isRetry: boolean): Approach | undefined {
  const othersIn = (parent: Element | null): Element[] => entriesIn(parent, entry).filter((each) => each !== entry);
  const anchor = side === 'first' || side === 'last' ? othersIn(list).at(side === 'first' ? 0 : -1) : neighbour();
  if (!anchor) return undefined;
  if (side !== 'inside') return edgeOf(anchor, side === 'first' || side === 'before');
  const column = columnUnder(anchor, list);
  const last = othersIn(column).at(-1);
  const { x, width, top, bottom } = show(column);
  const free = last ? last.getBoundingClientRect().bottom : top;
  if (last && (isRetry || bottom - free < 16)) return edgeOf(last, false);
  return straightTo({ x: x + width / 2, y: (Math.max(free, 0) + Math.min(bottom, innerHeight)) / 2 });
}

async function untilStill(): Promise<void> {
  // Some lists look under the pointer on a timer, and ignore an entry while it slides.
  await new Promise((resolve) => setTimeout(resolve, 70));
  const ending = document.getAnimations().filter(({ effect }) => Number(effect?.getComputedTiming().endTime) < 1000);
  await Promise.allSettled(ending.map(({ finished }) => finished));
  await afterDrawing();
}

/**
 * Where the pointer should go next. Many lists make room while the pointer is still moving, which moves the mark;
 * `ready` says that the room is in the right place, and `astray` that it is in another.
 */
export async function steer(round: number): Promise<Approach | 'ready' | 'astray' | undefined> {
  await untilStill();
  const current = drag;
  const entry = current && (current.entry() ?? entryOf(current.source));
  if (!current || !entry) return undefined;
  const keepsPlace = (each: Element): boolean =>
    !current.known.has(each) && each.localName === entry.localName && isInFlow(each) && each.checkVisibility();
  const marker = isInFlow(entry) && isVisible(entry) ? entry : allElements().find(keepsPlace);
  if (marker && standsRight(current, entry, marker)) return 'ready';
  const makesRoom = marker !== undefined && (marker !== entry || placeOf(entry) !== current.place);
  if (round >= (makesRoom ? 6 : 2)) return makesRoom ? 'astray' : 'ready';
  return approachInList(current, entry, makesRoom && round > 1);
}
