import type { Target } from '@watch-and-learn/contracts';
import { isShown } from '../controls.ts';
import { describe } from '../describe.ts';
import { outline } from '../outline.ts';
import { lineage } from '../dom.ts';
import { handleOf } from '../handles.ts';
import { choose } from '../matching/choose.ts';
import { wordingsOf } from '../matching/conditions.ts';
import { fold, wordsOf } from '../matching/words.ts';
import { cellOf } from '../rows.ts';
import { textOf } from '../texts.ts';
import type { List } from './entries.ts';
import { kinIn, likeness, listsLike } from './kin.ts';

const margin = 0.05;

export type Placed =
  | { handle: number }
  /** The entry has no such control on show. Pointing at it may bring one. */
  | { entry: number; text: string }
  | { tied: true };

function captionOf(target: Target): string {
  return fold(wordingsOf(target)[0] ?? '');
}

/** The words that the taught control has in any entry, as "Delete" in "Delete Ann". None for an entry's own title. */
function fixedWords(taught: Target): string[] {
  const caption = captionOf(taught);
  if ((taught.position?.count ?? 1) > 1) return wordsOf(caption);
  const texts = (taught.row?.texts ?? []).map(fold);
  const named = texts.filter((text) => text !== caption && wordsOf(text).length > 0 && caption.includes(text));
  const said = named.flatMap(wordsOf);
  const isCommand = (taught.item?.count === 1 || taught.role === 'button') && texts.indexOf(caption) > 0;
  const isLabelled = named.length > 0 && taught.name !== taught.text;
  return isLabelled || isCommand ? wordsOf(caption).filter((word) => !said.includes(word)) : [];
}

function saysFixedWords(taught: Target, element: Element, entry: Element): boolean {
  const [fixed, words] = [fixedWords(taught), wordsOf(captionOf(outline(element)))];
  const own = (taught.position?.count ?? 1) > 1 ? [] : wordsOf(textOf(entry));
  return fixed.every((word) => words.includes(word)) && words.every((word) => [...fixed, ...own].includes(word));
}

/** A button that a redesign has reworded is judged as anywhere else. */
function reworded(taught: Target, kin: Element[]): Element[] {
  const unplaced = (target: Target): Target => ({ ...target, row: undefined, position: undefined, item: undefined });
  const candidates = kin.map((element) => ({ element, target: unplaced(describe(element)) }));
  const choice = choose({ target: unplaced(taught), slotted: [] }, candidates);
  return 'found' in choice ? [choice.found.element] : [];
}

function counterparts(taught: Target, entry: Element, list: List): Element[] {
  const kin = kinIn(entry, taught).filter(isShown).slice(0, 30);
  if (fixedWords(taught).length > 0) {
    const same = kin.filter((element) => saysFixedWords(taught, element, entry));
    return same.length > 0 ? same : reworded(taught, kin);
  }
  const caption = (element: Element): string => captionOf(outline(element));
  if (!captionOf(taught)) return kin.filter((element) => !caption(element));
  // A title is never a button that every entry has.
  const others = list.entries.filter((other) => other !== entry).slice(0, 3);
  const captions = others.map((other) => kinIn(other, taught).slice(0, 30).map(caption));
  const isCommon = (text: string): boolean => others.length > 0 && captions.every((each) => each.includes(text));
  return kin.filter((element) => caption(element) && !isCommon(caption(element)));
}

/** The taught control's counterpart in the list's entry with this index. */
export function findInEntry(taught: Target, index: number): Placed | undefined {
  const [list, rival] = listsLike(taught);
  const entry = list?.entries[index];
  if (!list || !entry) return undefined;
  const isApart =
    rival && !lineage(rival.container).includes(list.container) && !lineage(list.container).includes(rival.container);
  if (isApart && list.fit - rival.fit < margin) return { tied: true };
  const cell = taught.row?.cell;
  const [best, second] = counterparts(taught, entry, list)
    .map((element) => ({
      element,
      fit: likeness(taught, element) + (cell && cellOf(entry, element) === cell ? 0.3 : 0),
    }))
    .sort((one, other) => other.fit - one.fit);
  if (!best || best.fit < 0.5) return { entry: handleOf(entry), text: textOf(entry).slice(0, 80) };
  const leadsAlike = (one: Element, other: Element): boolean =>
    lineage(other).includes(one) ||
    (one.matches('a[href]:not([href="#"])') && one.getAttribute('href') === other.getAttribute('href'));
  if (second && best.fit - second.fit < margin && !leadsAlike(best.element, second.element)) return { tied: true };
  return { handle: handleOf(best.element) };
}
