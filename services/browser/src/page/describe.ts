import type { Target } from '@watch-and-learn/contracts';
import { controlSelector, isField, isShown } from './controls.ts';
import { allElements, boundsOf, closest, type Counted, lineage, pathOf } from './dom.ts';
import { areaOf, Groups } from './groups.ts';
import { identify, identifyByHeading } from './identity.ts';
import { whereaboutsOf, wholeOf } from './lists/whereabouts.ts';
import { drawingOf } from './marks.ts';
import { captionOf, wordingsOf } from './matching/conditions.ts';
import { isInput, isPressable } from './matching/kinds.ts';
import { tidy, withoutNumbers } from './matching/words.ts';
import { headingAbove, textBeside } from './neighbours.ts';
import { lookOf, outline } from './outline.ts';
import { dismissesNotice } from './overlays.ts';
import { cellOf, readRow, rowAround } from './rows.ts';
import { textOf } from './texts.ts';

function shadowHostsOf(element: Element): string[] {
  const root = element.getRootNode();
  return root instanceof ShadowRoot ? [...shadowHostsOf(root.host), pathOf(root.host)] : [];
}

/** Twins are in reading order, so those on either side bound an element's row as well as all of them do. */
export function rowAmong(element: Element, twins: Element[]): Element | undefined {
  const index = twins.indexOf(element);
  return rowAround(element, twins.slice(Math.max(0, index - 1), index + 2));
}

/** Adds where the element stands. `twins` are all elements with its look, itself among them. */
export function situate(element: Element, outlined: Target, twins: Element[], counted?: Counted): Target {
  const row = rowAmong(element, twins);
  const shadowHosts = shadowHostsOf(element);
  return {
    ...outlined,
    neighbours: {
      before: textBeside(element, 'previousSibling'),
      after: textBeside(element, 'nextSibling'),
      heading: headingAbove(element),
    },
    row: row && { ...readRow(row), cell: cellOf(row, element), path: pathOf(row, counted) },
    position: { index: twins.indexOf(element), count: twins.length },
    path: pathOf(element, counted),
    shadowHosts: shadowHosts.length > 0 ? shadowHosts : undefined,
    bounds: boundsOf(element),
  };
}

/** Adds what only a replay needs, and is too costly to read for every element of a page. */
export function surround(element: Element, situated: Target, twins: Element[], groups: Groups): Target {
  const title = document.querySelector('h1');
  const isPictured = captionOf(situated) === '' || (isPressable(situated) && captionOf(situated) !== situated.text);
  const isRowButton = situated.row && !isInput(situated) && (twins.length > 1 || !closest(element, 'form'));
  return {
    ...situated,
    neighbours: { ...situated.neighbours, title: title ? textOf(title) : undefined },
    area: areaOf(element),
    group: groups.around(element, situated, isRowButton ? rowAmong(element, twins) : undefined),
    drawing: isPictured && !isInput(situated) ? drawingOf(element) : undefined,
  };
}

/** Wrappers look the same as what they wrap. Of each such nest, one stands for all: `kept`, or else the innermost. */
export function unnested(twins: Element[], kept: Element): Element[] {
  if (kept.matches(controlSelector) || !tidy(kept.textContent)) return twins;
  const wraps = (each: Element, index: number): boolean => each.contains(twins[index + 1] ?? null);
  return twins.filter((each, index) => each === kept || !(wraps(each, index) || kept.contains(each)));
}

function twinsOf(element: Element, outlined: Target): Element[] {
  const look = lookOf(outlined);
  const content = isField(element) || element.matches('select') ? undefined : tidy(element.textContent);
  return allElements().filter(
    (other) =>
      other === element ||
      (other.localName === element.localName &&
        (content === undefined || tidy(other.textContent) === content) &&
        isShown(other) &&
        lookOf(outline(other)) === look),
  );
}

function stemOf(target: Target): string {
  return withoutNumbers(wordingsOf(target)[0] ?? '');
}

function isNumbered(target: Target): boolean {
  return /\d/.test(wordingsOf(target)[0] ?? '');
}

function hasNamesake(element: Element, target: Target): boolean {
  const content = withoutNumbers(element.textContent);
  return allElements().some(
    (other) =>
      other !== element &&
      (other.localName === element.localName || other.matches(controlSelector)) &&
      withoutNumbers(other.textContent) === content &&
      isShown(other) &&
      stemOf(outline(other)) === stemOf(target),
  );
}

/** A picture that differs from row to row, such as a portrait, says nothing about the control. */
function lastingDrawing({ drawing, row }: Target, element: Element, twins: Element[]): string[] | undefined {
  if (!drawing || row?.identity === undefined) return drawing;
  const own = rowAmong(element, twins);
  const elsewhere = twins.filter((twin) => !own || !lineage(twin).includes(own)).slice(0, 50);
  return elsewhere.length === 0 || elsewhere.some((twin) => String(drawingOf(twin)) === String(drawing))
    ? drawing
    : undefined;
}

export function describe(part: Element): Target {
  const element = wholeOf(part);
  const outlined = outline(element);
  const twins = unnested(twinsOf(element, outlined), element);
  const groups = new Groups(outline);
  const target = surround(element, situate(element, outlined, twins), twins, groups);
  const withGroup = (twin: Element): Target => ({ ...outline(twin), group: groups.around(twin, outlined, undefined) });
  const taught = { element, target, twins, withGroup };
  const row = rowAmong(element, twins);
  if (row && target.row) target.row = { ...target.row, ...identify({ ...taught, row }, target.row) };
  if (target.row?.identity === undefined) target.row = identifyByHeading(taught) ?? target.row;
  // In a record's row, the words beside a field are the record's own, unless other rows have them too.
  const isShared = (twin: Element): boolean => twin !== element && outline(twin).nearLabel === target.nearLabel;
  if (target.nearLabel && target.row?.identity !== undefined && !twins.slice(0, 50).some(isShared))
    delete target.nearLabel;
  target.drawing = lastingDrawing(target, element, twins);
  if (isNumbered(target) && !hasNamesake(element, target)) target.soleCaption = true;
  if (isPressable(target) && dismissesNotice(element)) target.dismisses = true;
  return { ...target, ...whereaboutsOf(element) };
}

export interface Outlined {
  element: Element;
  target: Target;
  twins: Element[];
}

export function outlineAll(elements: Element[]): Outlined[] {
  const byLook = new Map<string, Element[]>();
  const all = elements.map((element) => {
    const target = outline(element);
    const twins = byLook.get(lookOf(target)) ?? [];
    byLook.set(lookOf(target), twins);
    twins.push(element);
    return { element, target, twins };
  });
  for (const [first, second] of Map.groupBy(all, ({ target }) => stemOf(target)).values()) {
    if (first && !second && isNumbered(first.target)) first.target.soleCaption = true;
  }
  return all;
}
