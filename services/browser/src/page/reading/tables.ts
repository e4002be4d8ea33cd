import type { Clues } from '@watch-and-learn/contracts';
import { lineage } from '../dom.ts';
import { cluesFor, fitting, placeColumns, type Spot } from './choose.ts';
import { boundsOfAll, type Finding, listed, type Offer, type Read, readingOf } from './finding.ts';
import { allGrids, cellAround, type Grid, textIn } from './grids.ts';
import { captionOver, givenLabel, namesOn } from './labels.ts';
import { saysEmpty, saysLoading, tidyLabel } from './phrases.ts';
import type { Piece, Pieces } from './pieces.ts';

export function gridSpot(grid: Grid, pieces: Pieces): Spot & { grid: Grid } {
  const { element } = grid;
  const piece = pieces.around(element);
  const caption = textIn(element.querySelector(':scope > caption') ?? undefined, pieces);
  const label = tidyLabel(caption) || givenLabel([element]) || (piece && captionOver(piece));
  return { grid, label, marks: namesOn(lineage(element).slice(0, 4)) };
}

function cellsOf({ rows }: Grid, places: number[], pieces: Pieces): string[][] {
  return rows.map((cells) => places.map((place) => textIn(cells[place], pieces)));
}

export function offersOfGrid(piece: Piece, pieces: Pieces): Offer[] {
  const grids = allGrids(pieces);
  const cell = cellAround(piece, grids);
  const holder = cell && pieces.around(cell.grid.element);
  if (!cell || !holder) return [];
  const { grid, column } = cell;
  const spots = grids.map((each) => gridSpot(each, pieces));
  const clues = cluesFor(spots[grids.indexOf(grid)] as Spot, spots);
  const offer = (kind: 'list' | 'table', columns: string[]): Offer => {
    const twins = grids.filter(({ headers }) => columns.every((name) => headers.includes(name)));
    const rivals = grid.headers.filter((header) => header && !columns.includes(header));
    const action = {
      kind,
      columns,
      target: { tag: 'table', attributes: {} },
      clues: {
        label: clues.label,
        marks: clues.marks,
        rivals,
        section: twins.length > 1 ? (clues.label ?? '') : undefined,
      },
    };
    return {
      ...readingOf(
        holder,
        cellsOf(
          grid,
          columns.map((name) => grid.headers.indexOf(name)),
          pieces,
        ),
      ),
      action,
    };
  };
  // A column of buttons says nothing.
  const holdsText = (index: number): boolean =>
    grid.rows.length === 0 ||
    !grid.rows.every(
      (cells) => cells[index]?.querySelector('button, [type=checkbox]') && !textIn(cells[index], pieces),
    );
  const table = offer(
    'table',
    grid.headers.filter((header, index) => header && holdsText(index)),
  );
  const header = grid.headers[column];
  if (!header) return [table];
  const bounds = boundsOfAll(grid.rows.flatMap((cells) => (cells[column] && pieces.around(cells[column])) ?? []));
  return [{ ...offer('list', [header]), bounds }, table];
}

export function findGrid({ columns = [] }: Read, clues: Clues, exact: boolean, pieces: Pieces): Finding {
  const grids = allGrids(pieces);
  const placesIn = ({ headers }: Grid): number[] =>
    placeColumns([...columns, ...(clues.rivals ?? [])], headers).slice(0, columns.length);
  const whole = grids.filter((grid) => !placesIn(grid).includes(-1)).map((grid) => gridSpot(grid, pieces));
  const isSole = whole.length === 1 && clues.section === undefined && !exact;
  const found = isSole ? whole : fitting({ label: clues.label, marks: clues.marks }, whole, exact);
  if (found.length === 0)
    return { lacking: `The columns there are ${listed(grids.flatMap(({ headers }) => headers))}.` };
  for (const { grid } of found) {
    const note = grid.notes.find((text) => saysLoading(text) || (grid.rows.length === 0 && text && !saysEmpty(text)));
    if (note) return { lacking: `It says "${note}".` };
    if (grid.partial) return { lacking: 'Only some of its rows are in the page at a time.' };
  }
  return {
    readings: found.map(({ grid }) =>
      readingOf(pieces.around(grid.element) as Piece, cellsOf(grid, placesIn(grid), pieces)),
    ),
  };
}
