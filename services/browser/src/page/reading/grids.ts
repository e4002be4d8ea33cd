import { childrenOf, closest, isVisible } from '../dom.ts';
import { tableRows } from '../tables.ts';
import { distinct } from './choose.ts';
import { tidyLabel } from './phrases.ts';
import type { Piece, Pieces } from './pieces.ts';

const gridSelector = 'table, [role=table], [role=grid], [role=treegrid]';
const cellSelector = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';

/** A table with headers, with each cell in every place that it spans. */
export interface Grid {
  element: Element;
  /** Empty for a column without one, such as that of the buttons. */
  headers: string[];
  rows: (Element | undefined)[][];
  /** Rows of one cell across the table: a group's title, or “Loading…”. */
  notes: string[];
  /** It says that it has rows which are not in the page. */
  partial: boolean;
}

/** The nearest matches below an element, but not those of a table inside it. */
function below(element: Element, selector: string): Element[] {
  return [...childrenOf(element)].flatMap((child) => {
    if (!(child instanceof Element)) return [];
    if (child.matches(selector))
      return child.checkVisibility() || (child.children.length > 0 && isShownByParts(child)) ? [child] : [];
    return child.matches(gridSelector) && !child.matches('[role=presentation]') ? [] : below(child, selector);
  });
}

/** A row of a CSS grid has no box of its own. */
function isShownByParts(element: Element): boolean {
  return getComputedStyle(element).display === 'contents' && [...element.children].some(isVisible);
}

function spanOf(cell: Element, name: 'colspan' | 'rowspan'): number {
  return Math.min(Number(cell.getAttribute(name) ?? cell.getAttribute(`aria-${name}`)) || 1, 1000);
}

function laidOut(rows: Element[]): Grid['rows'] {
  const places: Grid['rows'] = rows.map(() => []);
  for (const [top, row] of rows.entries()) {
    let left = 0;
    for (const cell of below(row, cellSelector)) {
      while (places[top]?.[left]) left += 1;
      const width = spanOf(cell, 'colspan');
      for (const line of places.slice(top, top + spanOf(cell, 'rowspan'))) {
        for (let column = left; column < left + width; column += 1) line[column] = cell;
      }
    }
  }
  return places;
}

export function textIn(cell: Element | undefined, pieces: Pieces): string {
  const piece: Piece | undefined = cell && pieces.around(cell);
  // A piece that stands for more than the cell has only this cell's text, and an empty cell may have no piece.
  return piece && cell && piece.elements.includes(cell) ? piece.text : '';
}

function isHeaderRow(row: Element, cells: Grid['rows'][number]): boolean {
  if (closest(row, 'thead')) return true;
  const filled = cells.filter((cell) => cell?.textContent.trim());
  const isHeader = (cell: Element | undefined): boolean =>
    cell?.matches('th:not([scope=row]), [role=columnheader]') === true;
  // A row's own header stands beside an empty cell while its value loads.
  return new Set(cells).size > 1 && filled.every(isHeader) && cells.filter(isHeader).length > 1;
}

function readGrid(element: Element, pieces: Pieces): Grid | undefined {
  const every = below(element, tableRows);
  const rows = every.filter((row) => !row.parentElement?.matches('tfoot'));
  const places = laidOut(rows);
  const firstRecord = rows.findIndex((row, index) => !isHeaderRow(row, places[index] ?? []));
  const head = places.slice(0, firstRecord < 0 ? undefined : firstRecord);
  const width = Math.max(0, ...head.map(({ length }) => length));
  if (width === 0) return undefined;
  const headers = Array.from({ length: width }, (_, column) => {
    const over = head.flatMap((line) => (width > 1 && new Set(line).size === 1 ? [] : (line[column] ?? [])));
    // A filter under a header is not part of its name.
    const named = [...new Set(over)].filter((cell) => !cell.querySelector('input:not([type=checkbox]), select'));
    return named
      .map((cell) => tidyLabel(textIn(cell, pieces) || (cell as HTMLElement).innerText))
      .filter(Boolean)
      .join(' ');
  });
  const body = places
    .slice(head.length)
    .filter((line, index) => !isHeaderRow(rows[head.length + index] as Element, line));
  const isNote = (line: Grid['rows'][number]): boolean => width > 1 && new Set(line).size <= 1;
  const promised = Number(element.ariaRowCount ?? 0);
  return {
    element,
    headers: distinct(headers),
    rows: body.filter((line) => !isNote(line) && line.some((cell) => textIn(cell, pieces))),
    notes: body.filter(isNote).map(([cell]) => textIn(cell, pieces)),
    partial: promised < 0 || promised > every.length + 1,
  };
}

export function allGrids(pieces: Pieces): Grid[] {
  const elements = pieces.all.flatMap((piece) => piece.elements.filter((element) => element.matches(gridSelector)));
  return elements.flatMap((element) => readGrid(element, pieces) ?? []);
}

export interface Cell {
  grid: Grid;
  /** -1 for a header. */
  row: number;
  column: number;
}

/** Where a piece stands in the innermost table with headers. */
export function cellAround(piece: Piece, grids: Grid[]): Cell | undefined {
  const element = piece.elements.at(-1) ?? piece.node.parentElement;
  const cell = element && closest(element, cellSelector);
  const grid = cell && grids.find((each) => each.element === closest(cell, gridSelector));
  if (!grid) return undefined;
  const row = grid.rows.findIndex((cells) => cells.includes(cell));
  return { grid, row, column: grid.rows[row]?.indexOf(cell) ?? -1 };
}
