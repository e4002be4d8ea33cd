import { headings, isVisible, lineage } from './dom.ts';
import { tidy } from './matching/words.ts';
import { atBlocks, textOf, textRuns } from './texts.ts';

type Side = 'previousSibling' | 'nextSibling';

const inputs = 'input, select, textarea, [contenteditable], [role=combobox]';
const longestLabel = 80;

function isOrHolds(element: Element, selector: string): boolean {
  const found = element.matches(selector) ? [element] : [...element.querySelectorAll(selector)].slice(0, 5);
  return found.some((each) => each.ariaHidden !== 'true' && isVisible(each));
}

/** The first words on that side; `null` if another field or a heading comes first, which any words beyond belong to. */
function wordsBeside(level: Element, side: Side): string | null | undefined {
  let node = level[side];
  for (let looked = 0; node && looked < 8; node = node[side], looked += 1) {
    if (node instanceof Element && isOrHolds(node, `${inputs}, ${headings}`)) return null;
    if (node instanceof Element && node.matches('br') && side === 'nextSibling') return null;
    if (node instanceof Element && isOrHolds(node, 'button, [role=button], [role=toolbar]')) continue;
    const texts = node instanceof Element ? textRuns(node, atBlocks, 4).map(({ text }) => text) : [];
    if (node instanceof Text) texts.push(tidy(node.data));
    if (texts.length > 3) return null;
    const words = texts.find((text) => /\p{L}/u.test(text));
    if (words) return words.length <= longestLabel ? words : null;
  }
  return undefined;
}

/** The text that a person takes for the label of a field that has none. A tick box has it on its right. */
export function nearLabelOf(element: Element): string | undefined {
  const isBox = element.matches('[type=checkbox], [type=radio]');
  const floating =
    element.nextElementSibling?.matches('label:not([for])') && element.parentElement?.childElementCount === 2;
  const own = isBox || floating ? wordsBeside(element, 'nextSibling') : undefined;
  if (own) return own;
  for (const level of lineage(element).slice(0, 6)) {
    if (level.matches('form, fieldset, li, body') || (level.matches('tr') && level.childElementCount > 1)) break;
    // Under column headers, the cell before holds a record's data.
    if (level.matches('td') && level.closest('table')?.querySelector('th + th')) break;
    const words = wordsBeside(level, 'previousSibling');
    if (words !== undefined) return words ?? undefined;
  }
  return undefined;
}

export function textBeside(element: Element, side: Side): string | undefined {
  for (const level of lineage(element).slice(0, 4)) {
    let node = level[side];
    for (let looked = 0; node && looked < 6; node = node[side], looked += 1) {
      const runs = node instanceof Element ? textRuns(node, atBlocks, 20) : [];
      const text = node instanceof Text ? tidy(node.data) : runs.at(side === 'nextSibling' ? 0 : -1)?.text;
      if (text) return text.slice(0, longestLabel);
    }
  }
  return undefined;
}

/** The element itself, or the heading that it is only a wrapper or a header for. */
export function headingIn(element: Element): Element | undefined {
  if (element.matches(headings)) return element;
  const heading = element.querySelector(headings);
  const isHeader = element.matches('header, [class*=header i]');
  return heading && (isHeader || tidy(heading.textContent) === tidy(element.textContent)) ? heading : undefined;
}

/** The heading of a passage that has no control of its own, and so is what an untitled one after it is about. */
function leadOf(passage: Element, next: Element): Element | undefined {
  const first = passage.firstElementChild;
  const isPlain = first?.matches(headings) && !passage.querySelector(`${inputs}, button`);
  return first && isPlain && !next.querySelector(headings) ? first : undefined;
}

export function headingOver(element: Element): Element | undefined {
  for (const level of lineage(element)) {
    let other = level.previousElementSibling;
    for (let looked = 0; other && looked < 50; other = other.previousElementSibling, looked += 1) {
      const isLikeLevel = other.localName === level.localName && other.querySelector('a, button') !== null;
      const heading =
        isLikeLevel && other.className === level.className ? undefined : (headingIn(other) ?? leadOf(other, level));
      if (heading && textOf(heading)) return heading;
    }
  }
  return undefined;
}

export function headingAbove(element: Element): string | undefined {
  const heading = headingOver(element);
  return heading && textOf(heading);
}
