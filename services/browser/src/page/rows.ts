import { closest, headings, lineage, pathOf } from './dom.ts';
import { dialogs } from './groups.ts';
import type { Row } from './matching/rows.ts';
import { wordsOf } from './matching/words.ts';
import { headingIn, headingOver } from './neighbours.ts';
import { contentLineage, tableRows } from './tables.ts';
import { atBlocks, atElements, type Run, textOf, textRuns } from './texts.ts';

const listRows = 'li, [role=listitem]';
const cardClass = /(^|[\s_-])(card|item|row|tile|entry|result)($|\s)/i;
const mostTexts = 30;
export const headingPlace = 'heading';
export const textFields =
  'input:not([type=checkbox], [type=radio], [type=hidden], [type=submit], [type=button]), textarea';

export function isListRow(row: Element): boolean {
  return row.matches(`${tableRows}, ${listRows}`);
}

export function isCard(row: Element): boolean {
  return (
    row.matches('article') || /(^|[\s_-])(card|item|tile|entry|result)($|\s)/i.test(row.getAttribute('class') ?? '')
  );
}

function areAlike(one: Element, other: Element): boolean {
  return one.localName === other.localName && one.classList[0] === other.classList[0];
}

function repeatsOf(element: Element): Element[] {
  const beside = [element.previousElementSibling, element.nextElementSibling];
  const buildOf = ({ children }: Element): string => [...children].map(({ localName }) => localName).join();
  // A row that a filter hides is built like this one, unlike a wizard's other page.
  const isRow = (other: Element): boolean => other.checkVisibility() || buildOf(other) === buildOf(element);
  return beside.filter((other): other is Element => other !== null && areAlike(element, other) && isRow(other));
}

function isRepeated(element: Element): boolean {
  return repeatsOf(element).length > 0;
}

/** Without those of a dropdown or tooltip that hangs out of it for the moment. */
function lastingRuns(row: Element): Run[] {
  const { top, bottom } = row.getBoundingClientRect();
  const hangsOut = (part: Element): boolean => {
    if (!['absolute', 'fixed'].includes(getComputedStyle(part).position)) return false;
    const { y, height } = part.getBoundingClientRect();
    return bottom > top && height > 1 && (y + height / 2 > bottom || y + height / 2 < top);
  };
  return textRuns(row, atElements, mostTexts).filter(({ holder }) => {
    const line = lineage(holder);
    return !line.slice(0, line.indexOf(row)).some(hangsOut);
  });
}

/** Whether it says anything beyond its controls' own captions, as a group of buttons does not. */
function saysMore(row: Element, element: Element): boolean {
  return lastingRuns(row).some(({ holder }) => !element.contains(holder) && !closest(holder, 'button, [role=button]'));
}

/** Under a linked bar, a lone result looks like a page's own part. Its "Remove" must still be tied to it. */
function mayActOnHeading(element: Element): boolean {
  const heading = closest(element, `${tableRows}, ${listRows}`)?.querySelector(headings);
  return (
    !element.matches('a, select, textarea, input:not([type=submit], [type=button])') && heading?.matches('h1') === false
  );
}

/** A row that holds the element and none of its twins. */
function ownRow(element: Element, twins: Element[]): Element | undefined {
  // Even a part of the layout tells twins apart.
  const line = (twins.length > 1 || mayActOnHeading(element) ? lineage : contentLineage)(element).filter(
    (each) => !each.matches('html, body'),
  );
  const shared = new Set(twins.flatMap((twin) => (twin === element ? [] : lineage(twin))));
  const tableRow = line.find((each) => each.matches(tableRows));
  if (tableRow && !tableRow.querySelector('table') && !shared.has(tableRow)) return tableRow;
  const own = line.filter((each) => !shared.has(each) && each !== element);
  // What holds this element and none of its twins is its row, whatever the markup.
  const widest = shared.size > 0 ? own.at(-1) : undefined;
  const rows = own.filter(
    (each) => each.matches(`${listRows}, article`) || cardClass.test(each.getAttribute('class') ?? ''),
  );
  const inner = rows.find((each) => each.matches(listRows) && saysMore(each, element));
  if (inner) return inner;
  if (widest && saysMore(widest, element)) return widest;
  const found = [...rows, ...own.slice(0, 4).filter(isRepeated)].find((each) => saysMore(each, element));
  // A card's line or footer may be called a row as well, but its title says whose it is.
  const box = shared.size === 0 && !found?.querySelector(headings) ? titledBox(element, own) : undefined;
  return box && !(found && isRepeated(found) && box.contains(found) && repeatsOf(found).some(holdsAControl))
    ? box
    : found;
}

function holdsAControl(element: Element): boolean {
  return element.querySelector('a, button, input, select') !== null;
}

/** A lone card need have no telling class: it is the nearest box with one title in it and nothing to type. */
function titledBox(element: Element, around: Element[]): Element | undefined {
  const box = around.slice(0, 6).find((each) => each.querySelector(headings) !== null);
  const [title, second] = box?.querySelectorAll(headings) ?? [];
  if (!box || !title || second || title.matches('h1, legend, caption') || box.matches('main')) return undefined;
  if (element.matches('input:not([type=submit], [type=button]), [role=radio], [role=option]')) return undefined;
  const isPart = element.matches('a[href]') && box.querySelectorAll('a[href]').length > 4;
  const isOwnTitle = title.contains(element) || element.contains(title);
  return isPart || isOwnTitle || box.querySelector(`${textFields}, select, table`) ? undefined : box;
}

/** A card that is one link, or is clicked as a whole. */
function isWholeCard(element: Element): boolean {
  if (element.matches('button, label, summary, [role=option], [role=combobox], html, body')) return false;
  const lines = textRuns(element, atBlocks, 13).filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
  const isListed = isCard(element) || lineage(element).slice(0, 3).some(isRepeated) || element.querySelector(headings);
  return lines.length > 1 && lines.length < 13 && Boolean(isListed);
}

/** A row may hold twins, such as two buttons with only an icon each. */
function sharedRow(element: Element): Element | undefined {
  const holdsItsLike = (other: Element): boolean =>
    [...other.getElementsByTagName(element.localName)].some((each) => areAlike(each, element));
  const isRow = (each: Element, depth: number): boolean =>
    each.matches(`${tableRows}, ${listRows}`)
      ? !each.querySelector('table')
      : depth < 4 && repeatsOf(each).some(holdsItsLike);
  return lineage(element)
    .slice(1)
    .find((each, depth) => isRow(each, depth) && saysMore(each, element));
}

/** What it shows is what has been entered so far, and names no record. */
function isDialogsForm(box: Element): boolean {
  const fields = [...(closest(box, dialogs)?.querySelectorAll(`${textFields}, select, [role=combobox]`) ?? [])];
  return !isListRow(box) && fields.length > 0 && fields.every((field) => box.contains(field));
}

/** The table row, list item or card around an element. `twins` are the elements that look the same as it. */
export function rowAround(element: Element, twins: Element[]): Element | undefined {
  const { width, height } = element.getBoundingClientRect();
  if (width * height > (innerWidth * innerHeight) / 3) return undefined;
  if (!closest(element, tableRows) && isWholeCard(element)) return element;
  const own = ownRow(element, twins);
  if (!own) return twins.length > 1 ? sharedRow(element) : undefined;
  if (twins.length < 2 && isDialogsForm(own)) return undefined;
  const outer = own.parentElement;
  if (!outer?.matches(tableRows) || outer.querySelector('table')) return own;
  // A cell stands for itself in a grid such as a calendar, but not beside one that names the whole row.
  return [...outer.children].some((cell) => !cell.querySelector(element.localName) && textOf(cell)) ? outer : own;
}

function headersOf(row: Element): string[] {
  const table = row.closest('table, [role=table], [role=grid], [role=treegrid]');
  const headerRow = table?.querySelector(tableRows);
  return headerRow && headerRow !== row && headerRow.querySelector('thead *, th + th, [role=columnheader]')
    ? [...headerRow.children].map(textOf)
    : [];
}

function placeOfCell(row: Element, index: number): string {
  return `cell ${index + 1} of ${row.children.length}`;
}

/** A text's place is counted among those with the same markup, so that a badge does not move the others. */
function readCard(card: Element): Row {
  const runs = lastingRuns(card);
  const markups = runs.map(({ holder }) => {
    const line = lineage(holder);
    const inside = line.slice(0, line.indexOf(card)).reverse();
    return inside.map((each) => [each.localName, ...[...each.classList].slice(0, 1)].join('.')).join(' > ');
  });
  const places = markups.map(
    (markup, index) => `${markup} ${markups.slice(0, index + 1).filter((other) => other === markup).length}`,
  );
  const texts = runs.map((run) => run.text);
  const before = card.querySelector(headings) || isRepeated(card) ? null : card.previousElementSibling;
  const title = before && headingIn(before);
  const isSection = title && !title.matches('h1') && card.nextElementSibling && headingIn(card.nextElementSibling);
  const follows = title && before.previousElementSibling?.localName === card.localName && !title.matches('h1');
  return title && (isSection || follows)
    ? { texts: [textOf(title), ...texts], places: [headingPlace, ...places] }
    : { texts, places };
}

/** The element's column: by its header if it has one, since columns move. */
export function cellOf(row: Element, element: Element): string | undefined {
  if (!row.matches(tableRows)) return undefined;
  const line = lineage(element);
  const index = [...row.children].findIndex((cell) => line.includes(cell));
  const header = wordsOf(headersOf(row)[index] ?? '').join(' ');
  return header ? `column ${header}` : placeOfCell(row, index);
}

export function readRow(row: Element): Row {
  if (!row.matches(tableRows)) return readCard(row);
  const headers = headersOf(row);
  const cells = [...row.children].flatMap((cell, index) =>
    textRuns(cell, atBlocks, mostTexts).map(({ text }) => ({ text, column: headers[index] ?? '', index })),
  );
  const texts = cells.map((cell) => cell.text);
  const places = cells.map(({ index }) => placeOfCell(row, index));
  return headers.length > 0 ? { texts, places, columns: cells.map((cell) => cell.column) } : { texts, places };
}

/** The heading before an element, for where nothing but that tells it from its like. */
export function headingRow(element: Element): Row | undefined {
  const heading = headingOver(element);
  return heading && { texts: [textOf(heading)], places: [headingPlace], path: pathOf(heading) };
}
