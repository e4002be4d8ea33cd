import type { Target } from '@watch-and-learn/contracts';
import { controlAround, controlSelector, isField } from '../controls.ts';
import { allElements, closest, floats, focusedElement, isVisible, lineage } from '../dom.ts';
import { handleOf } from '../handles.ts';
import { tidy } from '../matching/words.ts';
import { atBlocks, textOf, textRuns } from '../texts.ts';
import { lastTyping, type Typing } from './entered.ts';
import { holdsTyped, type Offer } from './fitting.ts';
import { looksDisabled, oddOneOut } from './looks.ts';

const widestGap = 48;
const tallestEntry = 120;

function touches(box: Element, field: Element): boolean {
  const [list, input] = [box.getBoundingClientRect(), field.getBoundingClientRect()];
  const gaps = [list.top - input.bottom, input.top - list.bottom];
  return list.left < input.right && list.right > input.left && gaps.some((gap) => gap > -8 && gap < widestGap);
}

/** What opened at the field for its text, unlike a list that was there already and has only been narrowed. */
function boxAround(element: Element, { field, text, before }: Typing): Element | undefined {
  const around = lineage(field);
  const line = lineage(element).filter((each) => !around.includes(each));
  const listbox = line.find((each) => each.matches('[role=listbox]'));
  const owned = ['aria-controls', 'aria-owns'].flatMap((name) => field.getAttribute(name)?.split(' ') ?? []);
  if (listbox && (owned.includes(listbox.id) || field.matches('[role=combobox], [aria-autocomplete]'))) return listbox;
  const box = line.findLast((each) => isVisible(each) && touches(each, field));
  if (!box || box.querySelector('input:not([type=checkbox], [type=hidden]), textarea, select, thead')) return undefined;
  if (listbox) return listbox;
  const said = tidy(element instanceof HTMLElement ? element.innerText : '');
  const isNew = said !== '' && !before.includes(said);
  const matches = holdsTyped(box.textContent, text);
  const inDropdown = around
    .slice(1, 4)
    .some((each) => getComputedStyle(each).position === 'absolute' && each.contains(box));
  return (line.some(floats) && (isNew || matches)) || ((isNew || inDropdown) && matches) ? box : undefined;
}

function entryIn(box: Element, element: Element): Element | undefined {
  const line = lineage(element);
  const inside = line.slice(0, line.indexOf(box));
  const height = (each: Element): number => each.getBoundingClientRect().height;
  const small = inside.filter((each) => height(each) < tallestEntry);
  const repeats = (each: Element): boolean =>
    [each.previousElementSibling, each.nextElementSibling].some(
      (other) => other?.localName === each.localName && Math.abs(height(other) - height(each)) < height(each) / 3,
    );
  return inside.find((each) => each.matches('[role=option], li, tr')) ?? small.findLast(repeats) ?? small.at(-1);
}

/** The suggestion that the element is or is part of. A link that fills its entry stands for it. */
export function suggestionAround(element: Element): Element | undefined {
  const typing = lastTyping();
  if (!typing || isField(element)) return undefined;
  const box = boxAround(element, typing);
  const entry = box && entryIn(box, element);
  if (!entry || !textOf(entry)) return undefined;
  const main = [...entry.querySelectorAll(controlSelector)].find(
    (each) => textOf(each).length > textOf(entry).length / 2,
  );
  const suggestion = main ?? entry;
  // A button in an entry does something else with it.
  const control = controlAround(element);
  return control && control !== suggestion && control !== entry && entry.contains(control) ? undefined : suggestion;
}

export function typingGoesOn(): boolean {
  const [typing, focused] = [lastTyping(), focusedElement()];
  if (!typing) return false;
  return focused === typing.field || (focused !== undefined && suggestionAround(focused) !== undefined);
}

function suggestionsAmong(mayBeOne: (element: Element) => boolean): Element[] {
  if (!lastTyping()) return [];
  const near = allElements().filter((element) => mayBeOne(element) && isVisible(element));
  const found = new Set(near.flatMap((element) => suggestionAround(element) ?? []));
  // A short list or group is no taller than one entry.
  const groups = new Set([...found].flatMap((each) => lineage(each).slice(1)));
  return [...found.difference(groups)];
}

export interface Offers {
  field: number;
  typed: string;
  typedAt: number;
  offers: (Offer & { handle: number })[];
}

/** One page may be offered under two headings, such as "Titles" and "All matches". */
function repeatsLink(element: Element, earlier: Element[]): boolean {
  const addressOf = (each: Element): string =>
    (each.closest('a') ?? each.querySelector('a'))?.getAttribute('href') ?? '';
  const address = addressOf(element);
  if (/^(#!?|javascript:.*)?$/.test(address)) return false;
  return earlier.some((other) => addressOf(other) === address && textOf(other) === textOf(element));
}

export function readOffers({ tag }: Target): Offers | undefined {
  const typing = lastTyping();
  if (!typing) return undefined;
  const offers = suggestionsAmong((element) => element.localName === tag || element.matches('[role=option], li'))
    .filter((element, index, all) => !looksDisabled(element) && !repeatsLink(element, all.slice(0, index)))
    .map((element) => {
      const parts = textRuns(element, atBlocks, 4).map(({ text }) => text);
      return { handle: handleOf(element), text: textOf(element), parts };
    });
  return { field: handleOf(typing.field), typed: typing.text, typedAt: typing.time, offers };
}

const highlightClass = /(^|[\s_-])(active|highlight(ed)?|focus(ed)?|selected|current|cursor)($|\s)/i;

/** The suggestion that Enter would take. Mere looks count only once the arrow keys have been used. */
export function highlighted(field: Element, arrowed: boolean): Element | undefined {
  const all = suggestionsAmong(
    (element) =>
      element.matches('[role=option], li, div, a, button, p') &&
      Math.abs(element.getBoundingClientRect().top) < innerHeight,
  );
  const active = field.ariaActiveDescendantElement;
  const partsOf = (each: Element): Element[] => [each, closest(each, 'li') ?? each, each.firstElementChild ?? each];
  const marked = all.filter((each) =>
    partsOf(each).some((part) => part.ariaSelected === 'true' || highlightClass.test(part.getAttribute('class') ?? '')),
  );
  const named = all.find((each) => active && (each.contains(active) || active.contains(each)));
  if (named || marked.length === 1) return named ?? marked[0];
  if (!arrowed) return undefined;
  const written = all.find((each) => field instanceof HTMLInputElement && textOf(each) === field.value);
  return oddOneOut(all) ?? written ?? (all.length === 1 ? all[0] : undefined);
}
