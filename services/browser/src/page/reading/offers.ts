import { isField } from '../controls.ts';
import { elementAt, focusedElement } from '../dom.ts';
import { tidy } from '../matching/words.ts';
import type { Point } from '../protocol.ts';
import { isSecretField } from '../secret-fields.ts';
import type { Finding, Offer, Read } from './finding.ts';
import { cutAround, cutOut } from './phrases.ts';
import { isLabel } from './labels.ts';
import { is, outwards, partsOf, type Piece, type Pieces, rangeOf, readPieces } from './pieces.ts';
import { findSeries, offerSeries } from './series.ts';
import { findValue, offerValue } from './values.ts';

export interface Selected {
  text: string;
  node: Node;
  /** How many characters of the node's text come before it, white space aside. */
  preceded: (piece: Piece) => number;
}

function solid(text: string): string {
  return text.replace(/\s/g, '');
}

/** Nothing, in a secret field. */
export function selected(): Selected | undefined {
  const field = focusedElement();
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    const { selectionStart, value } = field;
    const text = (
      selectionStart === null ? getSelection()?.toString() : value.slice(selectionStart, field.selectionEnd ?? 0)
    )?.trim();
    if (isField(field) && text) {
      return isSecretField(field)
        ? undefined
        : { text, node: field, preceded: () => solid(value.slice(0, selectionStart ?? 0)).length };
    }
  }
  const selection = getSelection();
  const text = selection?.toString().trim();
  if (!selection || !text) return undefined;
  const range = selection.getRangeAt(0);
  // A triple click ends at the start of whatever comes next.
  const first = range.startContainer;
  const node = solid(first.textContent ?? '').includes(solid(text)) ? first : range.commonAncestorContainer;
  const preceded = (piece: Piece): number => {
    const before = rangeOf(piece);
    before.setEnd(range.startContainer, range.startOffset);
    return solid(before.toString()).length;
  };
  return { text, node, preceded };
}

function spansOf(text: string, piece: Piece): RegExpExecArray[] {
  return [...piece.text.matchAll(new RegExp([...solid(text)].map(RegExp.escape).join('\\s*'), 'giu'))];
}

function offerPart(piece: Piece, start: number, end: number, pieces: Pieces): Offer {
  const value = piece.text.slice(start, end);
  if (value === piece.text) return offerValue(piece, pieces);
  const cut = cutAround(piece.text, start, end);
  // Its own words may come earlier in it than where it ends.
  const exact = cutOut(piece.text, cut).includes(value)
    ? cut
    : { before: piece.text.slice(0, start), after: piece.text.slice(end) };
  return offerValue(piece, pieces, value, exact);
}

function smallestHolding(text: string, piece: Piece): Piece {
  const [inner, another] = piece.children.filter((child) =>
    solid(child.text).toLowerCase().includes(solid(text).toLowerCase()),
  );
  return inner && !another ? smallestHolding(text, inner) : piece;
}

/** The selected text as a value, then the list and table that it is part of. */
export function offersInSelection(): Offer[] {
  const selection = selected();
  if (!selection) return [];
  const pieces = readPieces();
  const around = pieces.around(selection.node);
  if (!around) return [];
  const piece = smallestHolding(selection.text, around);
  const isWhole = solid(piece.text) === solid(selection.text);
  const preceded = selection.preceded(piece);
  const distance = ({ index }: RegExpExecArray): number =>
    Math.abs(solid(piece.text.slice(0, index)).length - preceded);
  const [span] =
    isWhole || selection.text.length > 2000
      ? []
      : spansOf(selection.text, piece).sort((one, other) => distance(one) - distance(other));
  const value = isWhole
    ? offerValue(piece, pieces)
    : span && offerPart(piece, span.index, span.index + span[0].length, pieces);
  return [...(value ? [value] : []), ...offerSeries(piece, pieces)];
}

function isAt(piece: Piece, { x, y }: Point): boolean {
  return [...rangeOf(piece).getClientRects()].some(
    ({ left, right, top, bottom }) => x >= left && x <= right && y >= top && y <= bottom,
  );
}

/** In a sentence, the number or code at the point. */
function codeAt(piece: Piece, { x, y }: Point): RegExpExecArray | undefined {
  const { offsetNode, offset = 0 } = document.caretPositionFromPoint(x, y) ?? {};
  if (!(offsetNode instanceof Text) || (piece.text.match(/(?<!\S)\p{Ll}+/gu)?.length ?? 0) < 3) return undefined;
  const words = [...offsetNode.data.matchAll(/[^\s(#]*\p{N}(?:\S*[\p{L}\p{N}%])?/gu)];
  const word = words.find(({ index, 0: { length } }) => offset >= index && offset <= index + length);
  const [span, another] = word ? spansOf(word[0], piece) : [];
  return another ? undefined : span;
}

/** In “Total: 42” the value is what follows the colon. */
function offerAt(piece: Piece, point: Point, pieces: Pieces): Offer {
  const code = codeAt(piece, point);
  if (code) return offerPart(piece, code.index, code.index + code[0].length, pieces);
  const label = is(piece, 'input, textarea') ? undefined : /^\p{L}[\p{L} ]{0,40}: (?=\S)/u.exec(piece.text)?.[0];
  return offerPart(piece, label?.length ?? 0, piece.text.length, pieces);
}

/** What a click at a point means: a label means its value, and so does the line that holds both. */
function valueMeant(piece: Piece): Piece {
  const [first, second, third] = partsOf(piece);
  if (first && second && !third && isLabel(first)) return second;
  if (first && !second) return first;
  const parts = partsOf(piece.parent);
  return (isLabel(piece) && !is(piece, 'thead *') && parts[parts.indexOf(piece) + 1]) || piece;
}

/** The value, list and table at a point of this document. */
export function offersAt(point: Point): Offer[] {
  const element = elementAt(point.x, point.y);
  if (!element || isSecretField(element)) return [];
  const pieces = readPieces();
  const around = pieces.around(element);
  if (!around) return [];
  const piece = valueMeant(
    around.children.find((child) => child.elements.length === 0 && isAt(child, point)) ?? around,
  );
  const isValue =
    tidy(piece.text) !== '' &&
    partsOf(piece).every(({ children }) => children.length === 0) &&
    !is(piece, 'body, ul, ol, [role=list]');
  const inHeader = outwards(piece).some((each) => is(each, 'thead, [role=columnheader]'));
  const member = isValue || piece.children.length === 0 ? piece : (partsOf(piece).at(-1) ?? piece);
  const series = is(piece, 'body') ? [] : offerSeries(member, pieces);
  return [...(isValue && !inHeader ? [offerAt(piece, point, pieces)] : []), ...series];
}

export function findReading(read: Read, slotted: string[]): Finding {
  const { target, clues } = read;
  if (!target || !clues) return { readings: [] };
  const pieces = readPieces();
  return read.kind === 'value'
    ? findValue(read, target, clues, slotted, pieces)
    : findSeries(read, clues, slotted, pieces);
}
