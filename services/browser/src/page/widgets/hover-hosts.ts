import { allElements, boundsOf, closest, isVisible, lineage } from '../dom.ts';
import { handleOf } from '../handles.ts';
import { rowConditions, type Sought, wordingsOf } from '../matching/conditions.ts';
import { fold } from '../matching/words.ts';
import type { Point } from '../protocol.ts';

/** Taller than this, an element is a part of the page, and not something that one points at. */
const tallestHost = 250;

function hiddenMatches({ target }: Sought): Element[] {
  const captions = wordingsOf(target).map(fold);
  const fits = (element: Element): boolean =>
    captions.length === 0
      ? element.classList[0] === target.classes?.[0]
      : [element.ariaLabel, element.textContent, element.getAttribute('title')].some((text) =>
          captions.includes(fold(text ?? '')),
        );
  return allElements().filter((each) => each.localName === target.tag && fits(each) && !isVisible(each));
}

function holdersOf(text: string): Element[] {
  const wanted = fold(text);
  const says = (node: Node): boolean => node instanceof Text && fold(node.data) === wanted;
  return allElements().filter((each) => [...each.childNodes].some(says) && isVisible(each));
}

/**
 * What to point at for a target that does not show: the entry that names its row, or the menu that it is folded in.
 * `inMenus` allows the latter.
 */
export function hoverHosts(sought: Sought, inMenus: boolean): number[] {
  const hidden = hiddenMatches(sought);
  const folded = inMenus && hidden.length === 1 ? hidden[0] : undefined;
  const around = folded && lineage(folded).find(isVisible);
  const [condition] = rowConditions(sought);
  const rows = (condition ? holdersOf(condition.text) : []).filter(
    (holder) => !(closest(holder, 'tr, li, [role=row]') ?? holder).matches(':hover'),
  );
  const menus = around && boundsOf(around).height <= tallestHost ? [around] : [];
  return [...menus, ...rows.slice(0, 3)].map(handleOf);
}

export function hoverPoint(element: Element): Point {
  element.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const { x, y, width, height } = boundsOf(element);
  return { x: x + Math.min(width / 2, 40), y: y + height / 2 };
}

/** It has its place, but lets the pointer through until the pointer is over what it belongs to. */
export function awaitsHover(element: Element): boolean {
  return !element.checkVisibility({ opacityProperty: true }) && getComputedStyle(element).pointerEvents === 'none';
}
