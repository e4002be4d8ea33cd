import type { Target } from '@watch-and-learn/contracts';
import { closest, lineage } from './dom.ts';
import { atBlocks, atElements, textOf, textRuns } from './texts.ts';

type Row = NonNullable<Target['row']>;

const tableRows = 'tr, [role=row]';
const listRows = 'li, [role=listitem]';
const cardClass = /(^|[\s_-])(card|item|row|tile|entry|result)($|\s)/i;
const mostTexts = 30;

function areAlike(one: Element, other: Element): boolean {
  return one.localName === other.localName && one.classList[0] === other.classList[0];
}

function isRepeated(element: Element): boolean {
  const beside = [element.previousElementSibling, element.nextElementSibling];
  return beside.some((other) => other && areAlike(element, other));
}

/** Whether it says anything beyond its controls' own captions, as a group of buttons does not. */
function saysMore(row: Element, element: Element): boolean {
  return textRuns(row, atElements, mostTexts).some(
    ({ holder }) => !element.contains(holder) && !closest(holder, 'button, [role=button]'),
  );
}

/** The table row, list item or card around an element. `twins` are the elements that look the same as it. */
export function rowAround(element: Element, twins: Element[]): Element | undefined {
  const line = lineage(element).filter((each) => !each.matches('html, body'));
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
  return [...rows, ...own.slice(0, 4).filter(isRepeated)].find((each) => saysMore(each, element));
}

function headersOf(row: Element): string[] {
  const table = row.closest('table, [role=table], [role=grid], [role=treegrid]');
  const headerRow = table?.querySelector(tableRows);
  return headerRow && headerRow !== row && headerRow.querySelector('thead *, th + th, [role=columnheader]')
    ? [...headerRow.children].map(textOf)
    : [];
}

export function readRow(row: Element): Row {
  if (!row.matches(tableRows)) return { texts: textRuns(row, atElements, mostTexts).map((run) => run.text) };
  const headers = headersOf(row);
  const cells = [...row.children].flatMap((cell, index) =>
    textRuns(cell, atBlocks, mostTexts).map(({ text }) => ({ text, column: headers[index] ?? '' })),
  );
  const texts = cells.map((cell) => cell.text);
  return headers.length > 0 ? { texts, columns: cells.map((cell) => cell.column) } : { texts };
}

/** The first text that no other row has. One with letters is preferred: numbers count rows or change. */
export function identityOf(row: Element, element: Element, twins: Element[]): string | undefined {
  const hasTwins = twins.length > 1;
  const isItem = row.matches(`${tableRows}, ${listRows}`);
  const isFormLine = element.matches('input, select, textarea') && !element.matches('[type=checkbox], [type=radio]');
  if (!hasTwins && (!isItem || isFormLine)) return undefined;
  const { texts } = readRow(row);
  const others = [...(row.parentElement?.children ?? [])]
    .filter((other) => other !== row && other.localName === row.localName)
    .slice(0, 200)
    .map((other) => readRow(other).texts);
  const caption = element.matches('button, [role=button]') ? textOf(element) : undefined;
  const telling = texts.filter(
    (text, index) => text !== caption && /[\p{L}\p{N}]/u.test(text) && !others.some((other) => other[index] === text),
  );
  return telling.find((text) => /\p{L}/u.test(text)) ?? telling[0];
}
