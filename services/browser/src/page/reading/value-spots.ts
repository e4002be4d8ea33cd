import type { Spot } from './choose.ts';
import { isLabel, labelOf, marksOf, titleOver } from './labels.ts';
import { type Cut, cutOut, tidyLabel, wordsLike } from './phrases.ts';
import { is, isButton, partsOf, type Piece } from './pieces.ts';

export interface ValueSpot extends Spot {
  piece: Piece;
  value: string;
}

export function spotAt(piece: Piece, value = piece.text, label = labelOf(piece)): ValueSpot {
  let section: string | undefined;
  return {
    piece,
    value,
    label,
    marks: marksOf(piece, value),
    get section(): string | undefined {
      return (section ??= titleOver(piece)?.text.slice(0, 100));
    },
  };
}

/** A piece that holds a label and its value is not itself a value. */
function canBeValue(piece: Piece, taught: Piece | undefined): boolean {
  if (piece === taught) return true;
  if (isButton(piece) || (isLabel(piece) && !is(piece, 'th'))) return false;
  const parts = partsOf(piece);
  return parts.every((part) => part.children.length === 0 && !isLabel(part));
}

/** With a cut, only the smallest pieces that have its words count. */
export function spotsAmong(pieces: Piece[], cut: Cut | undefined, example: string, taught?: Piece): ValueSpot[] {
  if (!cut) return pieces.filter((piece) => canBeValue(piece, taught)).map((piece) => spotAt(piece));
  const lead = /\p{L}/u.test(cut.before) ? tidyLabel(cut.before) : undefined;
  const cuts = new Map(pieces.map((piece) => [piece, piece.text.length > 5000 ? [] : cutOut(piece.text, cut)]));
  const hasCut = (piece: Piece): boolean => (cuts.get(piece)?.length ?? 0) > 0;
  const exact = pieces
    .filter((piece) => hasCut(piece) && !piece.children.some(hasCut))
    .flatMap((piece) => cuts.get(piece)?.map((value) => spotAt(piece, value, lead)) ?? []);
  const isOfKind = ({ value }: ValueSpot): boolean =>
    !/^\S*\p{N}\S*$/u.test(example) || !/\s|[.,]$/.test(value) || value === example;
  if (lead === undefined || exact.some(isOfKind)) return lead === undefined ? exact : exact.filter(isOfKind);
  // The sentence has been reworded, or goes on differently.
  return pieces
    .filter((piece) => piece.children.length === 0)
    .flatMap((piece) =>
      wordsLike(piece.text, example).map(({ value, label }) => spotAt(piece, value, tidyLabel(label) || undefined)),
    );
}
