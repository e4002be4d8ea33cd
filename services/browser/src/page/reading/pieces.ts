import { fieldValue, isField } from '../controls.ts';
import { childrenOf } from '../dom.ts';
import { selectedLabels } from '../fields.ts';
import { tidy } from '../matching/words.ts';
import { isSecretField } from '../secret-fields.ts';

/** Some of a page's visible text. Elements that only wrap one another are one piece, so added wrappers change nothing. */
export interface Piece {
  /** Outermost first. None for bare text between elements. */
  elements: Element[];
  node: Node;
  text: string;
  /** With the white space at its ends, and line breaks around blocks. */
  spaced: string;
  children: Piece[];
  parent?: Piece;
}

export interface Pieces {
  /** In reading order. */
  all: Piece[];
  /** The piece that a node is, or else the nearest around it. */
  around(node: Node): Piece | undefined;
}

const unread = 'script, style, noscript, template, svg, iframe, input:is([type=checkbox], [type=radio], [type=hidden])';
const decoration = '.material-icons, [class*=material-symbols], .sr-only, .visually-hidden';
const buttons = 'button, [role=button], input:is([type=button], [type=submit], [type=reset])';
/** These stand for a value even while they hold none. */
const valueHolders = 'dd, td, output, input, textarea, [role=cell], [role=gridcell]';

export function is({ elements }: Piece, selector: string): boolean {
  return elements.some((element) => element.matches(selector));
}

function lines(spaced: string): string {
  return spaced.split('\n').map(tidy).filter(Boolean).join('\n');
}

function heldText(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement) return selectedLabels(element).join(', ');
  if (!isField(element)) return undefined;
  return isSecretField(element) ? '' : fieldValue(element);
}

function spacedText({ data }: Text, whiteSpace: string): string {
  return /^(pre|break-spaces)/.test(whiteSpace) ? data : data.replace(/\s+/g, ' ');
}

export function readPieces(): Pieces {
  const byNode = new Map<Node, Piece>();

  const visit = (element: Element): Piece | undefined => {
    if (element.matches(`${unread}, ${decoration}`)) return undefined;
    const { display, visibility, whiteSpace } = getComputedStyle(element);
    if (display === 'none' || (display !== 'contents' && !element.checkVisibility())) return undefined;
    const held = heldText(element);
    const children: Piece[] = [];
    let inner = (visibility === 'visible' && held) || '';
    let bare: Piece | undefined;
    for (const node of held === undefined ? childrenOf(element) : []) {
      if (node instanceof Text && visibility === 'visible') {
        const spaced = spacedText(node, whiteSpace);
        inner += spaced;
        // A framework may write one value as several text nodes.
        if (bare) bare.text = lines((bare.spaced += spaced));
        else if (spaced.trim())
          children.push((bare = { elements: [], node, spaced, text: lines(spaced), children: [] }));
        if (bare) byNode.set(node, bare);
      } else if (node instanceof Element) {
        bare = undefined;
        const child = visit(node);
        // A button's caption is no part of the text around it.
        inner += child && is(child, buttons) ? ' ' : (child?.spaced ?? '');
        if (child && (child.text || is(child, valueHolders))) children.push(child);
      }
    }
    const isInline = display.startsWith('inline') || display === 'contents';
    const gap = element.localName === 'br' || !isInline ? '\n' : display === 'inline' ? '' : ' ';
    const spaced = gap + inner + gap;
    const [only] = children;
    const piece: Piece =
      only && children.length === 1
        ? Object.assign(only, { elements: [element, ...only.elements], node: element, spaced })
        : { elements: [element], node: element, text: held ?? lines(inner), spaced, children };
    for (const child of piece.children) child.parent = piece;
    byNode.set(element, piece);
    return piece;
  };

  const body = document.querySelector('body');
  const root = body && visit(body);
  const around = (node: Node | null): Piece | undefined => {
    if (!node) return undefined;
    return byNode.get(node) ?? around(node instanceof ShadowRoot ? node.host : node.parentNode);
  };
  return { all: root ? within(root) : [], around };
}

/** The piece and all inside it, in reading order. */
export function within(piece: Piece, found: Piece[] = []): Piece[] {
  found.push(piece);
  for (const child of piece.children) within(child, found);
  return found;
}

/** The piece, then each one around it. */
export function outwards(piece: Piece): Piece[] {
  const line: Piece[] = [];
  for (let next: Piece | undefined = piece; next; next = next.parent) line.push(next);
  return line;
}

export function isButton(piece: Piece): boolean {
  return is(piece, buttons);
}

/** What it holds, apart from buttons. */
export function partsOf(piece: Piece | undefined): Piece[] {
  return piece?.children.filter((child) => !isButton(child)) ?? [];
}

export function leavesOf(piece: Piece): Piece[] {
  return piece.children.length === 0 ? [piece] : partsOf(piece).flatMap(leavesOf);
}

export function rangeOf({ node }: Piece): Range {
  const range = new Range();
  range.selectNode(node);
  return range;
}
