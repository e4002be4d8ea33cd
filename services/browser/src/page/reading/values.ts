import type { Clues, Target } from '@watch-and-learn/contracts';
import { cardAround } from './cards.ts';
import { cluesFor, fitting } from './choose.ts';
import { type Finding, listed, type Offer, type Read, readingOf } from './finding.ts';
import { allGrids, cellAround, type Grid } from './grids.ts';
import { type Cut, isAlikeInKind, isSameText, labelKey } from './phrases.ts';
import { leavesOf, type Piece, type Pieces, within } from './pieces.ts';
import { describeCell, describeInCard, findInCards, findInGrids } from './row-values.ts';
import { spotsAmong, type ValueSpot } from './value-spots.ts';

function outsideGrids(pieces: Pieces, grids: Grid[]): Piece[] {
  const cells = new Set<Element | undefined>(grids.flatMap(({ rows }) => rows.flat()));
  const inside = new Set(
    pieces.all
      .filter((piece) => piece.elements.some((element) => cells.has(element)))
      .flatMap((piece) => within(piece)),
  );
  return pieces.all.filter((piece) => !inside.has(piece));
}

function bareTarget({ elements }: Piece): Target {
  return { tag: elements.at(-1)?.localName ?? 'span', attributes: {} };
}

function describeLabelled(piece: Piece, value: string, among: Piece[], cut?: Cut): Clues {
  const spots = spotsAmong(among, cut, value, piece);
  const spot = spots.find((each) => each.piece === piece && each.value === value);
  return { ...(spot ? cluesFor(spot, spots) : { marks: [] }), cut };
}

/** `value` is the piece's text, or with `cut` a part of it. */
export function offerValue(piece: Piece, pieces: Pieces, value = piece.text, cut?: Cut): Offer {
  const grids = allGrids(pieces);
  const cell = cellAround(piece, grids);
  const card = cardAround(piece, pieces);
  const inCell = cell && cell.row >= 0 ? describeCell(piece, cell, pieces, grids, cut) : undefined;
  const described = inCell ?? (card && describeInCard(piece, card, value, cut));
  const labelled = inCell ? undefined : describeLabelled(piece, value, outsideGrids(pieces, grids), cut);
  // In “Total 42” among like lines, the words may be a label or a row's name. The description will tell.
  const isPair =
    described?.target?.row?.texts.length === 1 &&
    isSameText(described.target.row.identity ?? '', labelled?.label ?? '');
  const clues = described && !isPair ? described.clues : labelled;
  const target = described?.target ?? bareTarget(piece);
  return { ...readingOf(piece, value), action: { kind: 'value', target, clues, example: value } };
}

function isHollow(mark: string): boolean {
  const element = mark.startsWith('id=') ? document.getElementById(mark.slice(3)) : null;
  return (
    element !== null &&
    !element.matches('input, textarea') &&
    !element.shadowRoot &&
    element.childElementCount === 0 &&
    element.textContent.trim() === ''
  );
}

function findLabelled(
  example: string,
  target: Target,
  clues: Clues,
  slotted: string[],
  pieces: Pieces,
): ValueSpot[] | string {
  const { rivals = [], cut } = clues;
  const isGiven = slotted.some((path) => /^(row|clues)\./.test(path));
  const label = slotted.some((path) => path.startsWith('row.')) ? target.row?.identity : clues.label;
  const labels = new Set([label, ...rivals].map(labelKey).filter(Boolean));
  const all = spotsAmong(outsideGrids(pieces, allGrids(pieces)), cut, example);
  // While a value is missing, the next label stands in its place.
  const isNextLabel = ({ text }: Piece): boolean =>
    text !== example && !/\p{N}/u.test(text) && labels.has(labelKey(text));
  const lacksFigure = ({ value, marks }: ValueSpot): boolean =>
    /\p{N}/u.test(example) &&
    /^\P{N}+$/u.test(value) &&
    !isAlikeInKind(value, example) &&
    !marks.some((mark) => clues.marks.includes(mark));
  const spots = all.filter(
    (spot) => !lacksFigure(spot) && (cut !== undefined || !leavesOf(spot.piece).some(isNextLabel)),
  );
  if (clues.marks.some(isHollow)) return 'Its place is empty.';
  for (const spot of spots) spot.odd = !isAlikeInKind(spot.value, example);
  const found = fitting({ ...clues, label }, spots, isGiven);
  const outermost = found.filter(({ piece }) => !found.some((other) => other.piece === piece.parent));
  const sameKind = found.filter(({ odd }) => !odd);
  if (found.length === 0)
    return `The labels there are ${listed(spots.filter(({ odd }) => !odd).map((spot) => spot.label))}.`;
  return outermost.length < found.length && sameKind.length === 1 ? sameKind : outermost;
}

export function findValue(
  { example = '' }: Read,
  target: Target,
  clues: Clues,
  slotted: string[],
  pieces: Pieces,
): Finding {
  const found =
    clues.column === undefined
      ? (clues.card ? findInCards : findLabelled)(example, target, clues, slotted, pieces)
      : findInGrids(target, clues, slotted, pieces);
  return typeof found === 'string'
    ? { lacking: found }
    : { readings: found.map(({ piece, value }) => readingOf(piece, value)) };
}
