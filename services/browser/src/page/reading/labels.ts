import { isField, labelsOf } from '../controls.ts';
import { headings } from '../dom.ts';
import { textOf } from '../texts.ts';
import { lastClause, shapeOf, tidyLabel } from './phrases.ts';
import { is, leavesOf, outwards, partsOf, type Piece } from './pieces.ts';

/** To a reader, a summary heads what it unfolds. To replay, it is a control. */
export const titles = `${headings}, summary`;
const labelling = 'dt, th, label, [role=term], [role=rowheader]';
const lasting = ['id', 'name', 'itemprop', 'data-testid', 'data-test', 'data-cy', 'data-qa', 'data-field'];
const tellingTags =
  'h1, h2, h3, h4, h5, h6, a, b, strong, em, small, code, pre, time, output, address, input, textarea';

/** It says what something else is. */
export function isLabel(piece: Piece): boolean {
  return (is(piece, labelling) && !is(piece, 'input, textarea, select')) || piece.text.endsWith(':');
}

function canLabel(piece: Piece): boolean {
  if (!/\p{L}/u.test(piece.text) || is(piece, 'h1, dd, input, textarea, select')) return false;
  if (isLabel(piece) || piece.elements.length === 0) return true;
  // Another label with its own value is a neighbour.
  return piece.text.length <= 60 && piece.children.length === 0 && !/:\s/.test(piece.text);
}

/** What the markup itself calls it. */
export function givenLabel(elements: Element[]): string | undefined {
  for (const element of elements.toReversed()) {
    const named = [...labelsOf(element), ...(element.ariaLabelledByElements ?? [])].map(textOf).join(' ');
    const placeholder = isField(element) ? element.getAttribute('placeholder') : undefined;
    const label = named || element.getAttribute('data-label') || element.ariaLabel || placeholder;
    if (label) return tidyLabel(label);
  }
  return undefined;
}

const ranks = new WeakMap<Piece, { parts: Piece[]; index: number }>();

function rankOf(piece: Piece): { parts: Piece[]; index: number } {
  if (!ranks.has(piece)) partsOf(piece.parent).forEach((part, index, parts) => ranks.set(part, { parts, index }));
  return ranks.get(piece) ?? { parts: [], index: 0 };
}

/** The words before it, or the other half of a pair such as a number over its caption. */
export function labelOf(piece: Piece): string | undefined {
  const given = givenLabel(piece.elements);
  if (given) return given;
  const { parts, index } = rankOf(piece);
  const [before, after] = [parts[index - 1], parts[index + 1]];
  if (before && canLabel(before)) {
    return tidyLabel(before.elements.length > 0 ? before.text : lastClause(before.text)) || undefined;
  }
  const isFigure = parts.length === 2 && /\p{N}/u.test(piece.text);
  if (isFigure && after && canLabel(after) && !isLabel(after) && !/\p{N}/u.test(after.text)) {
    return tidyLabel(after.text);
  }
  // A currency sign may come first.
  const isFirst = parts.slice(0, index).every(({ text }) => !/[\p{L}\p{N}]/u.test(text));
  return isFirst && piece.parent && !piece.parent.text.includes('\n') ? labelOf(piece.parent) : undefined;
}

/** The nearest title above it, that is not inside a neighbour with content of its own. */
export function titleOver(piece: Piece): Piece | undefined {
  for (const level of outwards(piece)) {
    const { parts, index } = rankOf(level);
    for (const other of parts.slice(Math.max(0, index - 50), index).reverse()) {
      if (is(other, titles)) return other;
      const [first, , , more] = leavesOf(other);
      if (first && is(first, titles) && (!more || is(other, 'header')) && other.text.split('\n').length < 3)
        return first;
    }
  }
  return undefined;
}

function marksOn(elements: Element[]): string[] {
  return elements.flatMap((element) => [
    ...lasting.flatMap((name) =>
      element.getAttribute(name) ? `${name}=${element.getAttribute(name)?.slice(0, 100)}` : [],
    ),
    ...[...element.classList].slice(0, 8).map((name) => `class=${name}`),
    ...(element.matches(tellingTags) ? [`tag=${element.localName}`] : []),
  ]);
}

export function marksOf(piece: Piece, text = piece.text): string[] {
  return [...marksOn(piece.elements), `shape=${shapeOf(text)}`];
}

/** What a list or table is called. */
export function captionOver(piece: Piece): string | undefined {
  const parts = partsOf(piece.parent);
  const before = parts[parts.indexOf(piece) - 1];
  const caption = before && isLabel(before) ? before : titleOver(piece);
  return caption && tidyLabel(caption.text);
}

export function namesOn(elements: Element[]): string[] {
  return marksOn(elements).filter((mark) => !mark.startsWith('tag='));
}
