import { isField } from './controls.ts';
import { childrenOf } from './dom.ts';
import { tidy } from './matching/words.ts';

const unread = new Set(['script', 'style', 'noscript', 'template', 'select', 'iframe', 'title', 'desc']);

function holdsInput(element: Element): boolean {
  return isField(element) || (element instanceof HTMLElement && element.isContentEditable);
}

/** All that the document itself says, uncut, with its open shadow roots. What a field holds is the person's own text. */
export function shownLines(): string[] {
  const pieces: string[] = [];
  const visit = (element: Element): void => {
    if (unread.has(element.localName) || holdsInput(element)) return;
    const { display, visibility } = getComputedStyle(element);
    if (display !== 'contents' && !element.checkVisibility({ opacityProperty: true })) return;
    const gap = (display === 'inline' || display === 'contents') && !element.matches('br, text') ? '' : '\n';
    const showsText = visibility === 'visible' && !element.matches('details:not([open])');
    pieces.push(gap);
    if (showsText && element.matches('input:is([type=submit], [type=button], [type=reset])'))
      pieces.push((element as HTMLInputElement).value);
    for (const child of childrenOf(element)) {
      if (child instanceof Element) visit(child);
      else if (child instanceof Text && showsText) pieces.push(child.data.replaceAll('\n', ' '));
    }
    pieces.push(gap);
  };
  const body = document.querySelector('body');
  if (body) visit(body);
  return pieces.join('').split('\n').map(tidy).filter(Boolean);
}
