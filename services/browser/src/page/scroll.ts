import type { ActionOf } from '@watch-and-learn/contracts';
import { allElements, isVisible } from './dom.ts';

type Scroll = ActionOf<'scroll'>;

const shares = { little: 0.4, page: 0.9 };

function overflows(element: Element, vertical: boolean): boolean {
  return vertical ? element.scrollHeight > element.clientHeight + 1 : element.scrollWidth > element.clientWidth + 1;
}

/** The page itself, or else its largest area that scrolls that way. */
function scroller(vertical: boolean): Element | undefined {
  const page = document.scrollingElement;
  if (page && overflows(page, vertical)) return page;
  const area = (element: Element): number => element.clientWidth * element.clientHeight;
  return allElements()
    .filter((element) => overflows(element, vertical) && isVisible(element))
    .filter((element) => /auto|scroll/.test(getComputedStyle(element)[vertical ? 'overflowY' : 'overflowX']))
    .sort((one, other) => area(other) - area(one))[0];
}

/** Whether anything moved; nothing if this document has nothing to scroll. */
export function scroll({ direction, amount }: Scroll): boolean | undefined {
  const vertical = direction === 'up' || direction === 'down';
  const element = scroller(vertical);
  if (!element) return undefined;
  const [whole, shown] = vertical
    ? [element.scrollHeight, element.clientHeight]
    : [element.scrollWidth, element.clientWidth];
  const distance = (amount === 'all' ? whole : shown * shares[amount]) * (/up|left/.test(direction) ? -1 : 1);
  const before = element.scrollTop + element.scrollLeft;
  element.scrollBy({ [vertical ? 'top' : 'left']: distance, behavior: 'instant' });
  return element.scrollTop + element.scrollLeft !== before;
}
