import type { PageElement, Target } from '@watch-and-learn/contracts';
import { getRole } from 'dom-accessibility-api';
import {
  controlAround,
  controlSelector,
  isDisabled,
  isEditable,
  isField,
  isShown,
  looksClickable,
} from './controls.ts';
import { type Outlined, outlineAll, rowAmong, situate, surround, unnested } from './describe.ts';
import { allElements, type Counted, focusedElement, lineage } from './dom.ts';
import { Groups } from './groups.ts';
import { handleOf } from './handles.ts';
import { hasSameCaption, isWorthALook } from './matching/agreement.ts';
import { rank } from './matching/choose.ts';
import {
  captionOf,
  isOfKind,
  isOwnRow,
  isWordingSlotted,
  mayBe,
  rowConditions,
  type Sought,
  wordingsOf,
} from './matching/conditions.ts';
import { isPressable, kindOf } from './matching/kinds.ts';
import { aligner, type Row, textsInPlace } from './matching/rows.ts';
import { outlineOf } from './matching/score.ts';
import { essence, fold, similarity } from './matching/words.ts';
import { outline } from './outline.ts';
import { headingPlace, headingRow, readRow } from './rows.ts';
import { isSecretField } from './secret-fields.ts';

export interface Found {
  handle: number;
  target: Target;
}

/** Up to this many are looked at closely even though their rows lack the text, since a form's name may stand in for it. */
const fewEnough = 30;

function poolFor(target: Target): Element[] {
  const [isPlain, caption] = [kindOf(target) === 'other', fold(captionOf(target))];
  const isControl = (element: Element): boolean => element.matches(controlSelector) || isField(element);
  const isBareButton = (element: Element): boolean =>
    element.childElementCount < 3 &&
    element.textContent.length < 200 &&
    fold(element.textContent) === caption &&
    looksClickable(element) &&
    !controlAround(element);
  const wanted = (element: Element): boolean =>
    (isPlain ? element.localName === target.tag : isControl(element)) ||
    (isPressable(target) && caption !== '' && (isControl(element) || isBareButton(element)));
  return allElements().filter((element) => wanted(element) && isShown(element));
}

function outlinePool(target: Target): Outlined[] {
  return outlineAll(poolFor(target)).map((each) => ({ ...each, twins: unnested(each.twins, each.element) }));
}

function isByHeading({ target: { row } }: Sought): boolean {
  return row?.places?.length === 1 && row.places[0] === headingPlace;
}

function rowReader(sought: Sought): (outlined: Outlined) => Row | undefined {
  const read = new Map<Element, Row>();
  return ({ element, twins }) => {
    const row = isByHeading(sought) ? undefined : rowAmong(element, twins);
    if (row && !read.has(row)) read.set(row, readRow(row));
    return row ? read.get(row) : headingRow(element);
  };
}

interface Candidate {
  element: Element;
  target: Target;
}

/** An element and its wrappers are one thing, and a list is not the card that it begins with. */
function withoutNests({ target: taught }: Sought, ranked: Candidate[]): Candidate[] {
  const saySame = (one: Element, other: Element): boolean => essence(one.textContent) === essence(other.textContent);
  const isList = ({ element, target }: Candidate): boolean =>
    outlineOf(target) !== outlineOf(taught) &&
    ranked.some((inner) => element.contains(inner.element) && !saySame(element, inner.element));
  const areOne = (one: Element, other: Element): boolean =>
    (one.contains(other) || other.contains(one)) && (isOwnRow(taught) || saySame(one, other));
  const wrapsControl = ({ element }: Candidate): boolean =>
    !element.matches(controlSelector) &&
    ranked.some(
      ({ element: inner }) => inner.matches(controlSelector) && element.contains(inner) && saySame(element, inner),
    );
  const left = ranked.filter((each) => !wrapsControl(each) && !(isOwnRow(taught) && isList(each)));
  return left.filter(({ element }, index) => !left.slice(0, index).some((better) => areOne(better.element, element)));
}

/** A caption that only one row has still needs the other rows, to show which column is which. */
function rowsBeside(sought: Sought, outlined: Outlined[]): Row[] {
  const [first] = sought.target.row?.samples && outlined.length < 3 ? outlined : [];
  const row = first && rowAmong(first.element, first.twins);
  return [...(row?.parentElement?.children ?? [])].slice(0, 200).map(readRow);
}

function bestOf(sought: Sought, outlined: Outlined[]): Candidate[] {
  if (outlined.length === 0) return [];
  const conditions = rowConditions(sought);
  const rows = conditions.length > 0 ? outlined.map(rowReader(sought)) : [];
  const indexes = conditions.map(({ index }) => index);
  const align = aligner(sought.target.row ?? { texts: [] }, indexes, [
    ...new Set(rows.filter((row) => row !== undefined)),
    ...rowsBeside(sought, outlined),
  ]);
  const mentions = ({ target }: Outlined, index: number): boolean =>
    conditions.every(({ text }) =>
      fold([captionOf(target), ...(rows[index]?.texts ?? [])].join(' ')).includes(fold(text)),
    );
  const counted: Counted = new Map();
  const groups = new Groups(outline);
  const candidates = outlined
    .filter((each, index) => outlined.length <= fewEnough || mentions(each, index))
    .map(({ element, target, twins }) => {
      const whole = surround(element, situate(element, target, twins, counted), twins, groups);
      const row = conditions.length > 0 && (isByHeading(sought) || !whole.row) ? headingRow(element) : whole.row;
      return { element, target: { ...whole, row: row && align(row) } };
    });
  // The innermost comes first among equals: a click on it reaches its wrappers too.
  const ranked = rank(sought, candidates.reverse()).map(({ candidate }) => candidate);
  return withoutNests(sought, ranked.slice(0, 30));
}

/** The best few that could be the target. The choice is made outside, among those of all frames. */
export function findCandidates(sought: Sought): Found[] {
  const pool = outlinePool(sought.target).filter(({ target }) => mayBe(sought, target));
  // A card that is clicked as a whole is known by its row, whatever the rest of its words.
  const isByRow = isOwnRow(sought.target) && rowConditions(sought).length > 0;
  const same = new Set(pool.filter(({ target }) => isByRow || hasSameCaption(sought, target)));
  const best = bestOf(sought, [...same]);
  const isOther = (each: Outlined): boolean => !same.has(each) && isWorthALook(sought, each.target);
  const found = best.length > 0 ? best : bestOf(sought, pool.filter(isOther));
  return found.slice(0, 5).map(({ element, target }) => ({ handle: handleOf(element), target }));
}

/** For the message when nothing fits: the captions, or the rows' texts, that come closest. */
export function nearMisses(sought: Sought): string[] {
  const outlined = outlinePool(sought.target).filter(({ target }) => isOfKind(sought, target));
  const [condition] = rowConditions(sought);
  const caption = captionOf(sought.target);
  const rowOf = rowReader(sought);
  const closestTo = (wanted: string, texts: string[]): string[] => {
    const closeness = (text: string): number =>
      similarity(wanted, text) +
      Number(essence(text).includes(essence(wanted)) || essence(wanted).includes(essence(text)));
    return [...new Set(texts.filter((text) => essence(text)))].sort((one, other) => closeness(other) - closeness(one));
  };
  if (condition) {
    const rows = outlined.map(rowOf);
    const isAsked = (index: number): boolean =>
      rows[index]?.texts.some((text) => fold(text) === fold(condition.text)) === true;
    const isLike = ({ target }: Outlined): boolean => sought.slotted.includes('name') || captionOf(target) === caption;
    const inRow = outlined.filter((_, index) => isAsked(index));
    // The row is there, so it is the control that is missing.
    if (inRow.length > 0 && !inRow.some(isLike))
      return closestTo(
        caption,
        inRow.map(({ target }) => captionOf(target)),
      ).slice(0, 5);
    const names = outlined
      .flatMap((each, index) => {
        const [taught, row] = [sought.target.row, rows[index]];
        return taught && row && isLike(each) ? textsInPlace(taught, condition.index, row, []) : [];
      })
      .filter((text) => text !== caption || isWordingSlotted(sought));
    if (names.length > 0) return closestTo(condition.text, names).slice(0, 5);
  }
  const withSection = ({ element, target }: Outlined): string => {
    const [found, heading] = [captionOf(target), headingRow(element)?.texts[0]];
    return heading && fold(found) === fold(caption) ? `${found} (under ${heading})` : found;
  };
  return closestTo(caption, outlined.map(withSection)).slice(0, 5);
}

const landmarkRoles = ['main', 'navigation', 'search', 'dialog', 'banner', 'contentinfo', 'complementary', 'form'];

function landmarksAround(element: Element): string[] {
  const roles = lineage(element).map((each) => (each.localName === 'search' ? 'search' : getRole(each)));
  return landmarkRoles.filter((role) => roles.includes(role) || (role === 'dialog' && roles.includes('alertdialog')));
}

export type Listed = Omit<PageElement, 'handle'> & Found;

export function listElements(): Listed[] {
  const isUsable = (element: Element): boolean =>
    element.matches(controlSelector) || isField(element) || (looksClickable(element) && !controlAround(element));
  const focused = focusedElement();
  const counted: Counted = new Map();
  return outlineAll(allElements().filter((element) => isShown(element) && isUsable(element))).map(
    ({ element, target, twins }) => ({
      handle: handleOf(element),
      target: situate(element, target, twins, counted),
      editable: isEditable(element),
      disabled: isDisabled(element),
      focused: element === focused,
      secret: isSecretField(element),
      landmarks: landmarksAround(element),
    }),
  );
}

export function captionFor(element: Element): string {
  const target = outline(element);
  const [wording] = wordingsOf(target);
  return wording ? `"${wording.slice(0, 80)}"` : `a <${target.tag}> element`;
}
