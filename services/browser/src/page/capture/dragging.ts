import type { ActionOf, Target } from '@watch-and-learn/contracts';
import { clickedElement, controlAround } from '../controls.ts';
import { describe } from '../describe.ts';
import { allElements, boundsOf, lineage } from '../dom.ts';
import { essence } from '../matching/words.ts';
import type { Gesture, Point } from '../protocol.ts';
import { atBlocks, textOf, textRuns } from '../texts.ts';
import { placeOf } from '../widgets/dropping.ts';
import { entriesIn, entryOf, followEntry, headingOf, isInFlow, titleOf } from '../widgets/entries.ts';
import { isRoomy, isWorkspace, offsetIn } from '../widgets/workspaces.ts';
import { report, reportGesture, whileSettling } from './report.ts';

type Ending = Pick<ActionOf<'drag'>, 'destination' | 'side' | 'offset' | 'alternatives'>;
type Alternative = NonNullable<Ending['alternatives']>[number];

/** What is being dragged, as it was before the page moved anything. */
export interface Lift {
  gesture: Gesture;
  target: Target;
  grip: Point;
  element: Element;
  entry: Element;
  find: () => Element | undefined;
  place: string;
  known: WeakSet<Element>;
  /** A press that begins to select text has first cleared the selection. */
  keptSelection: boolean;
}

/** The column around an entry or a heading is no row of it: what else stands there says nothing about this one. */
function describeIn(element: Element, entry: Element): Target {
  const target = describe(element);
  const isOwn = (text: string): boolean => essence(entry.textContent).includes(essence(text));
  return target.row?.texts.every(isOwn) ? target : { ...target, row: undefined };
}

export function lift(element: Element, gesture: Gesture, at: Point): Lift {
  const entry = entryOf(element);
  // A wordless part may be the one grip by which its entry can be dragged.
  const isGrip = element instanceof SVGElement || (element !== entry && !/[\p{L}\p{N}]/u.test(textOf(element)));
  const source = isGrip || isWorkspace(element) ? element : (titleOf(entry) ?? element);
  const { x, y, width, height } = boundsOf(source);
  const share = (part: number, whole: number): number => Math.round((1000 * part) / (whole || 1)) / 1000;
  return {
    ...{ gesture, element, entry, target: describeIn(source, entry), known: new WeakSet(allElements()) },
    grip: { x: share(at.x - x, width), y: share(at.y - y, height) },
    find: followEntry(entry),
    place: placeOf(entry),
    keptSelection: getSelection()?.isCollapsed === false,
  };
}

function beside(element: Element | undefined, side?: Ending['side']): Alternative[] {
  return element ? [{ destination: describeIn(element, side === 'inside' ? element : entryOf(element)), side }] : [];
}

/** What lay under the pointer before the drag, since the dragged thing and its copies are on top of it. */
function endingAt(point: Point, { element, entry, known }: Lift): Ending | undefined {
  const root = element.getRootNode() as Document | ShadowRoot;
  const isDragged = (each: Element): boolean => !isWorkspace(element) && lineage(each).includes(entry);
  const hit = root.elementsFromPoint(point.x, point.y).find((each) => known.has(each) && !isDragged(each));
  if (!hit) return undefined;
  const under = hit === document.documentElement ? document.body : clickedElement(hit);
  const holdsOthers = textRuns(under, atBlocks, 2).length > 1;
  if (isRoomy(under)) {
    const described = describe(under);
    const destination = holdsOthers ? { ...described, text: undefined } : described;
    const alternatives = isWorkspace(under) ? [] : beside(headingOf(under), 'inside');
    return { destination, side: 'point', offset: offsetIn(under, point), alternatives };
  }
  const isPart = !(under instanceof SVGElement) && !under.matches('td, [role=gridcell]');
  const alternatives = isPart ? beside(titleOf(entryOf(under))) : [];
  return { destination: describe((holdsOthers && titleOf(under)) || under), alternatives };
}

/** Each way to say where in a list the entry has come to stand. The description will tell which was meant. */
function endingInList(entry: Element, { place }: Lift): Ending | undefined {
  const list = entry.parentElement;
  if (!list) return undefined;
  const entries = entriesIn(list, entry);
  const [before, after] = [-1, 1].map((step) => entries[entries.indexOf(entry) + step]);
  const ways = [...beside(after && titleOf(after), 'before'), ...beside(before && titleOf(before), 'after')];
  const stayed = place.replace(/\d+$/, '') === placeOf(entry).replace(/\d+$/, '');
  const end = before && after ? [] : ways.map((way): Alternative => ({ ...way, side: before ? 'last' : 'first' }));
  const [likeliest, ...alternatives] = [...(stayed ? end : beside(headingOf(list), 'inside')), ...ways];
  return likeliest && { ...likeliest, alternatives };
}

/** `point` is where it was let go; a drag that the page did not take has none. */
export function drop(lifted: Lift, point: Point | undefined, mayBeSelection: boolean): void {
  const { gesture, element, target, grip } = lifted;
  const time = Date.now();
  const tell = (ending: Ending): void =>
    reportGesture({ ...gesture, time, action: { type: 'drag', target, grip, ...ending } });
  const isLoose = element instanceof SVGElement || /move|grab/.test(getComputedStyle(element).cursor);
  const selects =
    mayBeSelection &&
    !lifted.keptSelection &&
    getSelection()?.isCollapsed === false &&
    !controlAround(element) &&
    !isLoose;
  const ending = point && !selects ? endingAt(point, lifted) : undefined;
  if (ending) tell(ending);
  else report({ kind: 'withdrawn', key: gesture.key });
  let { place } = lifted;
  whileSettling(() => {
    const entry = lifted.find();
    if (!(entry instanceof HTMLElement) || !isInFlow(entry) || placeOf(entry) === place) return;
    place = placeOf(entry);
    const landing = endingInList(entry, lifted);
    if (landing) tell(landing);
  });
}
