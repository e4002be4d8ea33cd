/** A value that is known by its row: in a table, or in one of repeated cards. */
import type { Clues, Target } from '@watch-and-learn/contracts';
import { describe } from '../describe.ts';
import { rowConditions } from '../matching/conditions.ts';
import { fixedTexts, hasClass, hasTag, markupOf, seriesOf, spotsIn } from './cards.ts';
import { cluesFor, fitting, placeColumns, type Spot } from './choose.ts';
import { listed, type Read } from './finding.ts';
import { allGrids, type Cell, type Grid, textIn } from './grids.ts';
import { isLabel, marksOf } from './labels.ts';
import { type Cut, cutOut, isSameText } from './phrases.ts';
import { leavesOf, outwards, type Piece, type Pieces, within } from './pieces.ts';
import { gridSpot } from './tables.ts';
import { spotAt, spotsAmong, type ValueSpot } from './value-spots.ts';

type Row = NonNullable<Target['row']>;

const longestRowText = 200;

/** The first text that no other row has, and one with letters if there is one. */
function rowOf(texts: string[], others: string[][], more: Partial<Row>): Row {
  const telling = texts.filter((text) => /[\p{L}\p{N}]/u.test(text) && !others.some((other) => other.includes(text)));
  const identity = telling.find((text) => /\p{L}/u.test(text)) ?? telling[0];
  return {
    ...more,
    texts: texts.map((text) => text.slice(0, longestRowText)),
    identity: identity?.slice(0, longestRowText),
  };
}

function placed(piece: Piece, index: number, count: number, row: Row): Target {
  // What the search for its list goes by, when the row is on another page.
  const {
    tag,
    role,
    classes,
    path,
    item: entry,
  } = describe(piece.elements.at(-1) ?? (piece.node.parentElement as Element));
  const item = { ...entry, position: String(index + 1), count };
  return { tag, role, classes, path, attributes: {}, row, position: { index, count }, item };
}

/** Each line of a cell can name the row. */
function linesOfRow(grid: Grid, row: number, pieces: Pieces): { text: string; column: number }[] {
  return (grid.rows[row] ?? []).flatMap((cell, column) =>
    textIn(cell, pieces)
      .split('\n')
      .filter(Boolean)
      .map((text) => ({ text, column })),
  );
}

export function describeCell(
  piece: Piece,
  { grid, row, column }: Cell,
  pieces: Pieces,
  grids: Grid[],
  cut?: Cut,
): Pick<Read, 'target' | 'clues'> {
  const lines = linesOfRow(grid, row, pieces).filter((line) => line.column !== column);
  const others = grid.rows
    .slice(0, 500)
    .flatMap((_, index) => (index === row ? [] : [linesOfRow(grid, index, pieces).map(({ text }) => text)]));
  const columns = lines.map((line) => grid.headers[line.column] ?? '');
  const cell = pieces.around(grid.rows[row]?.[column] as Element);
  const spots = grids.map((each) => gridSpot(each, pieces));
  const { label: section, marks } = cluesFor(spots[grids.indexOf(grid)] as Spot, spots);
  const parts =
    cell && cell !== piece
      ? within(cell)
          .slice(1)
          .map((part) => ({ part, marks: marksOf(part) }))
      : [];
  const part = parts.find((each) => each.part === piece);
  return {
    target: placed(
      piece,
      row,
      grid.rows.length,
      rowOf(
        lines.map(({ text }) => text),
        others,
        { columns },
      ),
    ),
    clues: {
      cut,
      marks,
      column: grid.headers[column],
      section: grids.some((other) => other !== grid && other.headers.includes(grid.headers[column] ?? ''))
        ? section
        : undefined,
      rivals: grid.headers.filter((_, index) => index !== column),
      fields: part && [{ marks: cluesFor(part, parts).marks.filter((mark) => !mark.startsWith('id=')) }],
    },
  };
}

function placeOfLeaf(leaf: Piece): string {
  return (
    marksOf(leaf)
      .filter((mark) => mark.startsWith('tag='))
      .join() || 'text'
  );
}

function spotsInCard(card: Piece, cut: Cut | undefined, example: string, taught?: Piece): ValueSpot[] {
  const fixed = new Map(spotsIn(card, fixedTexts(seriesOf(card))).map(({ piece, label }) => [piece, label]));
  const keepsLabel = cut !== undefined && /\p{L}/u.test(cut.before);
  return spotsAmong(within(card).slice(1), cut, example, taught).map(({ piece, value, marks, label }) => ({
    ...{ piece, value, marks: marks.filter((mark) => !mark.startsWith('id=')) },
    label: keepsLabel ? label : fixed.get(piece),
  }));
}

export function describeInCard(
  piece: Piece,
  card: Piece,
  value: string,
  cut?: Cut,
): Pick<Read, 'target' | 'clues'> | undefined {
  const series = seriesOf(card);
  const leaves = leavesOf(card)
    .filter((leaf) => !isLabel(leaf) && !outwards(leaf).includes(piece))
    .slice(0, 30);
  const others = series
    .slice(0, 200)
    .flatMap((other) => (other === card ? [] : [leavesOf(other).map(({ text }) => text)]));
  const row = rowOf(
    leaves.map(({ text }) => text),
    others,
    { places: leaves.map(placeOfLeaf) },
  );
  const spots = spotsInCard(card, cut, value, piece);
  const spot = spots.find((each) => each.piece === piece);
  if (!spot || row.identity === undefined) return undefined;
  const clues = cluesFor(
    spot,
    spots.filter((other) => other === spot || !leaves.includes(other.piece) || other.value !== row.identity),
  );
  return {
    target: placed(piece, series.indexOf(card), series.length, row),
    clues: { ...clues, cut, card: { ...markupOf(card), depth: outwards(piece).indexOf(card) } },
  };
}

/** The rows that a read means, among `count`. `has` says whether one has a text where the taught row had it. */
function rowsMeant(
  target: Target,
  slotted: string[],
  count: number,
  has: (row: number, text: string, index: number) => boolean,
): number[] {
  const all = Array.from({ length: count }, (_, row) => row);
  const position = target.item?.position;
  if (slotted.includes('item.position'))
    return all.filter((row) => row + 1 === (position === 'last' ? count : Number(position)));
  const conditions = rowConditions({ target, slotted });
  const isGiven = slotted.some((path) => path.startsWith('row.'));
  // The one result of a search is whatever comes.
  if (!isGiven && target.item?.count === 1 && count === 1) return all;
  return all.filter((row) => conditions.every(({ text, index }) => has(row, text, index)));
}

export function findInGrids(target: Target, clues: Clues, slotted: string[], pieces: Pieces): ValueSpot[] | string {
  const { column = '', rivals = [], section, marks, cut, fields: [field] = [] } = clues;
  const taught = [column, ...rivals];
  const grids = allGrids(pieces);
  const likely = grids.filter(({ headers }) => (placeColumns(taught, headers)[0] ?? -1) >= 0);
  const spots = likely.map((grid) => gridSpot(grid, pieces));
  const meant = section === undefined ? likely : fitting({ label: section, marks }, spots).map(({ grid }) => grid);
  if (meant.length === 0) return `The columns there are ${listed(grids.flatMap(({ headers }) => headers))}.`;
  const placeOf = (grid: Grid, header = ''): number => placeColumns(taught, grid.headers)[taught.indexOf(header)] ?? -1;
  const cells = meant.flatMap((grid) =>
    rowsMeant(target, slotted, grid.rows.length, (row, text, index) => {
      const header = target.row?.columns?.[index];
      return linesOfRow(grid, row, pieces).some(
        (line) => isSameText(line.text, text) && (!header || line.column === placeOf(grid, header)),
      );
    }).flatMap((row) => pieces.around(grid.rows[row]?.[placeOf(grid, column)] as Element) ?? []),
  );
  const naming = target.row?.columns?.[target.row.texts.indexOf(target.row.identity ?? '')];
  if (cells.length === 0)
    return `The rows there are ${listed(meant.flatMap((grid) => grid.rows.map((cells) => textIn(cells[Math.max(0, placeOf(grid, naming))], pieces))))}.`;
  return cells.flatMap((cell) => {
    const parts = field
      ? fitting(
          field,
          within(cell).map((part) => spotAt(part)),
        )
      : [spotAt(cell)];
    return cut ? parts.flatMap(({ piece }) => cutOut(piece.text, cut).map((value) => spotAt(piece, value))) : parts;
  });
}

export function findInCards(
  example: string,
  target: Target,
  clues: Clues,
  slotted: string[],
  pieces: Pieces,
): ValueSpot[] | string {
  const { card: markup = { tag: '' }, cut } = clues;
  const size = 2 * (target.row?.texts.length ?? 0) + 6;
  const tagged = pieces.all.filter(
    (piece) => piece.children.length > 0 && hasTag(piece, markup) && leavesOf(piece).length <= size,
  );
  const classed = tagged.filter((piece) => hasClass(piece, markup.class));
  const valuesIn = (card: Piece): ValueSpot[] =>
    spotsInCard(card, cut, example).filter(({ piece }) => outwards(piece).indexOf(card) === markup.depth);
  const named = (card: Piece, text: string, index: number): boolean =>
    leavesOf(card).some(
      (leaf) =>
        isSameText(leaf.text.slice(0, longestRowText), text) &&
        placeOfLeaf(leaf) === (target.row?.places?.[index] ?? placeOfLeaf(leaf)),
    );
  const byPlace = slotted.includes('item.position');
  const possible = classed.length > 0 ? classed : tagged;
  const isPossible = new Set(possible);
  // A list of few cards may look like one card itself.
  const innermost = possible.filter(
    (card) =>
      !card.children.some(
        (child) =>
          isPossible.has(child) &&
          seriesOf(child).length > 1 &&
          leavesOf(child).length > (target.row?.texts.length ?? 0),
      ),
  );
  const cards = byPlace
    ? innermost.filter((card) => seriesOf(card).some((each) => fitting(clues, valuesIn(each)).length > 0))
    : innermost;
  if (byPlace && new Set(cards.map(({ parent }) => parent)).size > 1) return 'There is more than one such list.';
  const rows = rowsMeant(target, slotted, cards.length, (row, text, index) => named(cards[row] as Piece, text, index));
  if (rows.length === 0) return `The entries there are ${listed(cards.map(({ text }) => text.split('\n')[0]))}.`;
  return rows.flatMap((row) => {
    const spots = valuesIn(cards[row] as Piece).filter(({ value }) => !isSameText(value, target.row?.identity ?? ''));
    return fitting(
      clues,
      spots.map((spot) => ({ ...spot, odd: /\p{N}/u.test(example) !== /\p{N}/u.test(spot.value) })),
    );
  });
}
