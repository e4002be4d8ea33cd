import { controlSelector, isField } from './controls.ts';
import { childrenOf, closest } from './dom.ts';
import { tidy } from './matching/words.ts';
import type { PageText } from './protocol.ts';
import { isLayoutCell } from './tables.ts';
import { toneOf } from './tones.ts';

const unread = new Set(['script', 'style', 'noscript', 'template', 'select', 'svg', 'iframe']);
const longestText = 200;

export interface Run {
  text: string;
  holder: Element;
  /** The inline element, if any, that holds about half of it or more. */
  core?: Element;
}

type Breaks = (element: Element, display: string) => boolean;

/** Lines as a reader sees them. */
export const atBlocks: Breaks = (element, display) =>
  (display !== 'inline' && display !== 'contents') || element.localName === 'br' || element.matches(controlSelector);

/** Outside a table, neighbouring spans are a row's cells. */
export const atElements: Breaks = (element) => element.localName !== 'mark';

/** The visible text inside an element, without what fields hold. */
export function textRuns(root: Element, breaks: Breaks, most = Infinity): Run[] {
  const runs: Run[] = [];
  let text = '';
  let longest = { length: 0, parent: root };
  const close = (holder: Element): void => {
    const line = tidy(text);
    const hasCore = longest.parent !== holder && longest.length >= 0.4 * line.length;
    if (line) runs.push({ text: line.slice(0, longestText), holder, ...(hasCore && { core: longest.parent }) });
    [text, longest] = ['', { length: 0, parent: root }];
  };
  const add = (piece: string, parent: Element): void => {
    const { length } = piece.trim();
    if (length > longest.length) longest = { length, parent };
    text += piece;
  };
  const visit = (element: Element, outer: Element): void => {
    if (runs.length >= most || unread.has(element.localName) || isField(element)) return;
    const { display, visibility } = getComputedStyle(element);
    if (display === 'none') return;
    const holder = element === root || breaks(element, display) || element.matches(noticeSelector) ? element : outer;
    if (holder === element) close(outer);
    for (const child of childrenOf(element)) {
      if (child instanceof Element) visit(child, holder);
      else if (child instanceof Text && visibility === 'visible') add(child.data, element);
    }
    if (holder === element) close(element);
  };
  visit(root, root);
  return runs.slice(0, most);
}

export function textOf(element: Element): string {
  const runs = textRuns(element, atBlocks, 12);
  return runs
    .map((run) => run.text)
    .join(' ')
    .slice(0, longestText);
}

const noticeSelector = [
  'output, [role=status], [role=alert], [aria-live=polite], [aria-live=assertive]',
  '#status, #message, #msg, #result, .status, .message, .msg, .messages',
  ...['toast', 'snackbar', 'flash', 'alert', 'notice', 'success', 'error'].map((word) => `[class*=${word} i]`),
].join(', ');

const announcement = '[role=alert], [role=status], [class*=toast i], [class*=snackbar i], .messages, .flashes';

/** Its "Updated 10:42" is about the page, and not about a step. */
const pageFooter = '[role=contentinfo], footer:not(:is(main, section, article, form, dialog, [role=dialog]) *)';

/** A whole region can be live, or be styled by a word such as "alert", without being a notice. */
function isNotice(element: Element): boolean {
  const notice = closest(element, noticeSelector);
  return notice !== undefined && notice !== document.body && tidy(notice.textContent).length <= 2 * longestText;
}

function placeOf(holder: Element): PageText['place'] {
  if (closest(holder, `${controlSelector}, label, nav, [role=timer]`)) return 'item';
  const cell = closest(holder, 'td, th, li, [role=row]');
  if (cell && !isLayoutCell(cell) && !closest(holder, announcement)) return 'item';
  if (isNotice(holder)) return 'notice';
  return closest(holder, pageFooter) ? 'item' : 'prose';
}

export function visibleTexts(): PageText[] {
  const body = document.querySelector('body');
  const runs = body ? textRuns(body, atBlocks) : [];
  return runs.map(({ text, holder, core }) => ({
    text,
    place: placeOf(holder),
    tone: toneOf(holder) ?? (core && toneOf(core)),
  }));
}
