import type { Target } from '@watch-and-learn/contracts';
import { lineage } from '../dom.ts';
import { handleOf } from '../handles.ts';
import { tidy } from '../matching/words.ts';
import { type List, nameOfList } from './entries.ts';
import { listsLike } from './kin.ts';
import { looksDisabled, submitsForm } from './looks.ts';
import { addressOf, pagerOf, type Turner } from './pagers.ts';

export interface Handled {
  handle: number;
  way: Turner['way'];
  /** It loads another document, from this address. */
  address: string | undefined;
}

/** The part of a list that is there now, and the ways to the rest. */
export interface Leaf {
  fit: number;
  name: string;
  count: number;
  /** Differs when other entries are shown. */
  print: string;
  /** Its document is still arriving, so entries and the pager may be yet to come. */
  partial: boolean;
  /** Those that can be used now. */
  turners: Handled[];
  current: number | undefined;
  /** Where its area can be scrolled; `drawn` if entries are made only for the part in view. */
  scroll: { next: boolean; previous: boolean; drawn: boolean; blank: boolean };
}

/** A list that draws its own scrollbar hides its overflow, but keeps room for the entries that are not drawn. */
function clipsUndrawn(list: List, box: Element): boolean {
  if (getComputedStyle(box).overflowY !== 'hidden' || !lineage(list.container).slice(0, 4).includes(box)) return false;
  const { top, bottom, height, entry } = extentOf(list, box);
  return entry > 0 && holdsOnly(list, box) && box.scrollHeight - Math.max(height, bottom - top) >= entry;
}

function holdsOnly({ container }: List, box: Element): boolean {
  return box.textContent.length - container.textContent.length < 300;
}

function scrollerOf(list: List): Element | undefined {
  for (const each of lineage(list.container)) {
    const { overflowY, position } = getComputedStyle(each);
    const scrolls = /auto|scroll/.test(overflowY) && each.scrollHeight > each.clientHeight + 1;
    if ((scrolls || clipsUndrawn(list, each)) && !each.matches('html, body')) return each;
    // Scrolling the page does nothing for a popup, and may close it.
    if (position === 'fixed' || each.matches('[role=listbox], dialog')) {
      return lineage(each)
        .slice(1, 3)
        .find((outer) => /auto|scroll/.test(getComputedStyle(outer).overflowY));
    }
  }
  return document.scrollingElement ?? undefined;
}

function extentOf(list: List, scroller: Element): { top: number; bottom: number; height: number; entry: number } {
  const origin = scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top;
  const boxes = list.entries.map((entry) => entry.getBoundingClientRect());
  return {
    top: boxes.reduce((least, box) => Math.min(least, box.top), Infinity) - origin,
    bottom: boxes.reduce((most, box) => Math.max(most, box.bottom), -Infinity) - origin,
    height: scroller.clientHeight,
    entry: boxes[0]?.height ?? 0,
  };
}

function scrollOf(list: List): Leaf['scroll'] {
  const scroller = scrollerOf(list);
  if (!scroller) return { next: false, previous: false, drawn: false, blank: false };
  const { top, bottom, height, entry } = extentOf(list, scroller);
  const { scrollTop, scrollHeight } = scroller;
  const next = scrollTop + height < scrollHeight - 1;
  const own = scroller !== document.scrollingElement;
  const room = own && holdsOnly(list, scroller) ? scrollHeight : list.container.getBoundingClientRect().height;
  const drawn = room - (bottom - top) > Math.max(height, 4 * entry) || (own && clipsUndrawn(list, scroller));
  const blank = drawn && own && ((next && bottom < height - 2 * entry) || (scrollTop > 0 && top > 3 * entry));
  return { next, previous: scrollTop > 0, drawn, blank };
}

function handled({ control, way }: Turner): Handled {
  const address = addressOf(control)?.href ?? (submitsForm(control) && location.href);
  return { handle: handleOf(control), way, address };
}

/** Of the list that the target belongs in. */
export function readLeaf(taught: Target): Leaf | undefined {
  const [list] = listsLike(taught);
  if (!list) return undefined;
  const { entries, fit } = list;
  const pager = pagerOf(list);
  const sample = [...entries.slice(0, 3), ...entries.slice(-3)].map((entry) => tidy(entry.textContent).slice(0, 200));
  return {
    fit,
    name: nameOfList(list),
    count: entries.length,
    print: JSON.stringify([entries.length, sample]),
    partial: document.readyState === 'loading',
    turners: (pager?.turners ?? []).filter(({ control }) => !looksDisabled(control)).map(handled),
    current: pager?.current,
    scroll: scrollOf(list),
  };
}

/** Past the entries that are there, but never past any that are yet to be drawn. */
export async function scrollList(taught: Target, way: 'next' | 'previous'): Promise<void> {
  const [list] = listsLike(taught);
  const scroller = list && scrollerOf(list);
  if (!scroller) return;
  const { top, bottom, height, entry } = extentOf(list, scroller);
  const distance = Math.max((way === 'next' ? bottom : height - top) - entry, 0.8 * height);
  scroller.scrollBy({ top: way === 'next' ? distance : -distance, behavior: 'instant' });
  await new Promise((resolve) => {
    requestAnimationFrame(() => requestAnimationFrame(resolve));
    setTimeout(resolve, 100);
  });
}
