import { controlSelector } from '../controls.ts';
import { childrenOf, headings, isVisible, lineage, parentOf } from '../dom.ts';
import { overlap, tidy } from '../matching/words.ts';
import { contentLineage, tableRows } from '../tables.ts';
import { textOf } from '../texts.ts';

/** Rows, cards, results or options of one shape, in reading order. */
export interface List {
  container: Element;
  entries: Element[];
}

const namedEntries = `${tableRows}, li, article, [role=listitem], [role=option], [role=article]`;
const neverEntries = 'td, th, tbody, thead, tfoot, [role=cell], [role=gridcell], html, body, main, form, svg *';
const entryClass = /(^|[\s_-])(card|item|tile|entry|result|hit)($|\s)/i;
const advertClass = /(^|[\s_-])(ads?|advert\w*|sponsor\w*|promo|promoted)($|[\s_-])/i;
const advertLabel = /^(ad|advert|advertisement|sponsored|promoted|anzeige|publicité)( (link|result|post|content))?$/i;

export function elementsIn(element: Element): Element[] {
  return [...childrenOf(element)].flatMap((child) => {
    if (child instanceof HTMLSlotElement) return elementsIn(child);
    return child instanceof Element && !child.matches('script, style, template') ? [child] : [];
  });
}

export function descendantsOf(element: Element): Element[] {
  return elementsIn(element).flatMap((child) => [child, ...descendantsOf(child)]);
}

export function ownText(element: Element): string {
  return tidy([...element.childNodes].map((node) => (node instanceof Text ? node.data : '')).join(''));
}

/** What is inside any wrappers that hold nothing else. */
function coreOf(element: Element): Element {
  const [only, second] = elementsIn(element);
  const wraps = only && !second && element.matches('div:not([role]), span:not([role])') && !ownText(element);
  return wraps ? coreOf(only) : element;
}

interface Shape {
  tag: string;
  classes: string[];
  parts: string[];
}

function shapeOf(entry: Element): Shape {
  const core = coreOf(entry);
  const parts = [...core.querySelectorAll('*')].slice(0, 30).filter((part) => coreOf(part) === part);
  return {
    tag: core.localName,
    classes: [...core.classList],
    parts: parts.map((part) => `${part.localName}.${part.classList[0] ?? ''}`),
  };
}

function areAlike(one: Shape, other: Shape): boolean {
  if (one.tag !== other.tag) return false;
  const tags = ({ parts }: Shape): string[] => parts.map((part) => part.replace(/\..*/, ''));
  const [bare, plain] = [one.classes.length === 0, other.classes.length === 0];
  if (overlap(one.classes, other.classes) >= 0.5 && !bare) return true;
  if (bare && plain) return one.tag === 'li' || overlap(tags(one), tags(other)) >= 0.5;
  // One class may only say "odd" or "selected".
  return bare || plain
    ? overlap(one.parts, other.parts) >= 0.6
    : one.parts.length > 1 && overlap(one.parts, other.parts) === 1;
}

function isAdvert(entry: Element): boolean {
  if ([entry, coreOf(entry)].some((each) => advertClass.test(each.getAttribute('class') ?? ''))) return true;
  // In a table such a word is a cell's value.
  if (entry.matches(tableRows)) return false;
  return [...entry.querySelectorAll(':not(a, a *, button)')].some((part) => advertLabel.test(ownText(part)));
}

function isHeaderRow(row: Element): boolean {
  return (
    row.closest('thead, tfoot') !== null || [...row.children].every((cell) => cell.matches('th, [role=columnheader]'))
  );
}

function likeOf(entry: Element, among: Element[]): Element[] {
  const shape = shapeOf(entry);
  const fits = entry.matches(tableRows)
    ? (other: Element): boolean =>
        other.matches(tableRows) && other.children.length === entry.children.length && !isHeaderRow(other)
    : (other: Element): boolean => areAlike(shape, shapeOf(other));
  const advert = isAdvert(entry);
  return among.filter((other) => other === entry || (fits(other) && isVisible(other) && isAdvert(other) === advert));
}

/** Cards may stand three to a line, and rows in several bodies, with nothing else between them. */
function widened(entry: Element, list: List): List {
  const outer = parentOf(list.container);
  if (!outer || list.container.matches('ul, ol, body')) return list;
  const groups = elementsIn(outer).filter(
    (group) => group.localName === list.container.localName && group.className === list.container.className,
  );
  // Where each holds one entry they are its wrappers, which other entries may lack.
  const areWrappers = !entry.matches('tr') && groups.every((group) => elementsIn(group).length < 2);
  if (groups.length < 2 || areWrappers) return list;
  const cousins = groups.flatMap(elementsIn);
  const entries = likeOf(entry, cousins);
  return entries.length === cousins.length || entry.matches('tr') ? { container: outer, entries } : list;
}

function holdsLike(entry: Element, element: Element): boolean {
  return [entry, ...descendantsOf(entry)].some((each) => each.localName === element.localName);
}

/** Edit and Delete side by side are no list if the next card has them too. */
function recursOutside(element: Element, container: Element): boolean {
  const caption = tidy(element.textContent);
  return lineage(container)
    .slice(0, 4)
    .some((level) =>
      [level.previousElementSibling, level.nextElementSibling].some(
        (other) =>
          other?.localName === level.localName &&
          // A dropdown may keep an unseen copy of its options for screen readers.
          isVisible(other) &&
          [...other.getElementsByTagName(element.localName)].some((each) => tidy(each.textContent) === caption),
      ),
    );
}

/** The list that the element is an entry of, or is in an entry of. */
export function listAround(element: Element): (List & { entry: Element }) | undefined {
  const line = contentLineage(element);
  const row = line.find((each) => each.matches(tableRows) && !each.querySelector('table'));
  if (row && isHeaderRow(row)) return undefined;
  let lone: (List & { entry: Element }) | undefined;
  for (const entry of row ? [row] : line.slice(0, 10)) {
    const container = parentOf(entry);
    if (!container || entry.matches(neverEntries) || !isVisible(entry)) continue;
    const list = { ...widened(entry, { container, entries: likeOf(entry, elementsIn(container)) }), entry };
    const named = entry.matches(namedEntries) || entryClass.test(entry.getAttribute('class') ?? '');
    if (named && list.entries.length === 1) lone ??= list;
    const least = !named && coreOf(entry).matches(controlSelector) ? 3 : 2;
    if (list.entries.length < least || !list.entries.some((other) => other !== entry && holdsLike(other, element)))
      continue;
    if (entry !== row && recursOutside(element, list.container)) continue;
    return lone && !named && coreOf(entry) !== coreOf(lone.entry) ? lone : list;
  }
  return lone;
}

export function isMenu({ container }: List): boolean {
  const menus = 'nav, body > header, body > footer, [role=navigation], [role=menu], [role=menubar], [role=tablist]';
  return lineage(container).some((each) => each.matches(menus));
}

function headingOfList({ container, entries: [first] }: List): string {
  for (const level of lineage(first ?? container)) {
    for (let other = level.previousElementSibling; other; other = other.previousElementSibling) {
      const heading = [other, coreOf(other)].find((each) => each.matches(headings));
      if (heading) return textOf(heading);
    }
  }
  return '';
}

/** The same on each of its pages, and another on a wizard's next step or in the next record. */
export function nameOfList(list: List): string {
  const heading = headingOfList(list).replace(/\(.*?\)|\b(page|seite|página)\s*\d.*|\d+\s*[-–]\s*\d.*/gi, '');
  const table = list.container.closest('table, [role=table], [role=grid]');
  const headers = [...(table?.querySelectorAll('thead th, [role=columnheader]') ?? [])].map(textOf);
  return ['list', ...`${heading} ${headers.join(' ')}`.split(/[^\p{L}\p{N}]+/u).filter(Boolean)]
    .join(' ')
    .slice(0, 200);
}
