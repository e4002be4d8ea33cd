import { allElements, boundsOf, isVisible, lineage } from '../dom.ts';
import { tidy } from '../matching/words.ts';
import { atElements, textRuns } from '../texts.ts';

const entryMarkup = 'li, tr, article, [role=listitem], [role=row], [role=option], [role=treeitem]';
const titleMarkup = 'h1, h2, h3, h4, h5, h6, header, legend, [role=heading], [class*=title i], [class*=head i]';

function hasWords(element: Element): boolean {
  return /[\p{L}\p{N}]/u.test(element.textContent);
}

export function areAlike(one: Element, other: Element): boolean {
  if (one.localName !== other.localName) return false;
  const classes = [...one.classList];
  if (one.matches(entryMarkup) || classes.length === 0 || other.classList.length === 0) return true;
  return classes.some((name) => other.classList.contains(name));
}

/** The card, row or node that moves as one when this element is dragged. */
export function entryOf(element: Element): Element {
  const line = lineage(element)
    .slice(0, 7)
    .filter((each) => !each.matches('html, body, main, form') && hasWords(each));
  if (element instanceof SVGElement && line[0] instanceof SVGGElement) return line[0];
  const hasGrip = (each: Element | null): boolean => each !== null && /move|grab/.test(getComputedStyle(each).cursor);
  const isRepeated = (each: Element): boolean =>
    each.classList.length > 0 &&
    [each.previousElementSibling, each.nextElementSibling].some((other) => other?.classList[0] === each.classList[0]);
  return (
    line.find((each) => each.matches(`[draggable=true], ${entryMarkup}`)) ??
    line.find((each) => (hasGrip(each) && !hasGrip(each.parentElement)) || isRepeated(each)) ??
    line[0] ??
    element
  );
}

/** The entries like `entry` in a list. A placeholder has no words, and a copy under the pointer is out of the flow. */
export function entriesIn(list: Element | null | undefined, entry: Element): Element[] {
  return [...(list?.children ?? [])].filter(
    (each) => areAlike(each, entry) && hasWords(each) && isVisible(each) && isInFlow(each),
  );
}

export function isInFlow(element: Element): boolean {
  return !/absolute|fixed/.test(getComputedStyle(element).position);
}

/** The element with the words by which a person would call the entry. */
export function titleOf(entry: Element): Element | undefined {
  const runs = textRuns(entry, atElements, 12);
  const others = entriesIn(entry.parentElement, entry)
    .filter((other) => other !== entry)
    .slice(0, 50)
    .flatMap((other) => textRuns(other, atElements, 12).map(({ text }) => text));
  const worded = runs.filter(({ text }) => /\p{L}/u.test(text));
  const own = worded.filter(({ text }) => !others.includes(text));
  return (own.find(({ holder }) => holder.matches(titleMarkup)) ?? own[0] ?? worded[0] ?? runs[0])?.holder;
}

/** What a column is called. */
export function headingOf(list: Element): Element | undefined {
  const { x, width } = boundsOf(list);
  const isAbove = (other: Element): boolean => {
    const box = boundsOf(other);
    return hasWords(other) && box.x < x + width && box.x + box.width > x;
  };
  const own = list.firstElementChild;
  if (own?.matches(titleMarkup) && hasWords(own)) return titleOf(own);
  for (const level of lineage(list).slice(0, 4)) {
    for (let other = level.previousElementSibling; other; other = other.previousElementSibling) {
      const opens = !other.previousElementSibling && !other.matches('tr, td, th, thead') && !areAlike(other, level);
      if (isAbove(other) && (other.matches(titleMarkup) || opens)) return titleOf(other);
    }
  }
  return undefined;
}

/** Gives the element, or the one that a page which draws its list anew has put in its place. */
function follow(element: Element): () => Element | undefined {
  const text = tidy(element.textContent);
  return () => {
    const isSame = (other: Element): boolean => tidy(other.textContent) === text && isVisible(other);
    if (element.isConnected && isSame(element)) return element;
    const copies = allElements().filter((other) => areAlike(other, element) && isSame(other));
    const innermost = copies.filter((copy) => !copies.some((other) => other !== copy && copy.contains(other)));
    return innermost.length === 1 ? innermost[0] : undefined;
  };
}

/** Gives the entry around `title` after any redrawing. */
export function followEntry(entry: Element): () => Element | undefined {
  const title = titleOf(entry) ?? entry;
  const [find, depth] = [follow(title), lineage(title).indexOf(entry)];
  return () => {
    const found = find();
    return found && lineage(found)[depth];
  };
}
