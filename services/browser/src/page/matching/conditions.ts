import type { Target } from '@watch-and-learn/contracts';
import { keysOf } from './anchors.ts';
import { isInput, isPressable, kindOf } from './kinds.ts';
import { relateLabels } from './meaning.ts';
import { textsInPlace } from './rows.ts';
import { essence, fold, goesOnToDetail, isIdentifierFor } from './words.ts';

export interface Sought {
  target: Target;
  /** Paths in the target that hold a parameter, such as `name` or `row.identity`. */
  slotted: string[];
}

export const wordingFields = ['name', 'label', 'text', 'placeholder'] as const;

const counter = /\s*\(\d+\)$/;

export function wordingsOf(target: Target): string[] {
  return wordingFields.flatMap((field) => target[field] ?? []);
}

/** What a person would call it, without a counter such as "(3)". */
export function captionOf({ name, label, text, placeholder, nearLabel }: Target): string {
  return (name ?? label ?? text ?? nearLabel ?? placeholder ?? '').replace(counter, '');
}

export function isWordingSlotted({ slotted }: Sought): boolean {
  return wordingFields.some((field) => slotted.includes(field));
}

function textAt(target: Target, path: string): string | undefined {
  const found = path
    .split('.')
    .reduce<unknown>((value, key) => (value as Record<string, unknown> | undefined)?.[key], target);
  return typeof found === 'string' ? found : undefined;
}

/** A row or card that is clicked as a whole. */
export function isOwnRow({ row, path }: Target): boolean {
  return path !== undefined && row?.path === path;
}

/** A text that the element's row must have, and the column where it stood. */
export interface RowCondition {
  text: string;
  index: number;
}

/** Its "row" is a group of entries like itself, such as one day's links in a history. */
function isOneOfMany({ row, text = '' }: Target): boolean {
  const markups = row?.cell ? [] : (row?.places ?? []).map((place) => place.replace(/ \d+$/, ''));
  const own = markups[row?.texts.indexOf(text) ?? -1];
  return markups.filter((markup) => markup === own).length > 2;
}

export function rowConditions({ target, slotted }: Sought): RowCondition[] {
  const { row, position } = target;
  if (!row) return [];
  // A box of choices is no record: each of them stands in another place in it.
  const isBox =
    row.loose === true ||
    isInput(target) ||
    isOneOfMany(target) ||
    (target.group !== undefined && !row.cell && !row.samples);
  const isChoice = (text: string): boolean =>
    isBox && isWordingSlotted({ target, slotted }) && text === captionOf(target);
  const given = row.texts.flatMap((text, index) =>
    slotted.includes(`row.texts.${index}`) && !isChoice(text) ? [{ text, index }] : [],
  );
  const { identity } = row;
  if (row.loose ? row.texts.some(isChoice) : isChoice(identity ?? '')) return given;
  if (identity === undefined || given.some(({ text }) => text === identity)) return given;
  const isSlotted = slotted.includes('row.identity');
  const wasLoneCard = target.group && position?.count === 1 && !row.cell && !row.samples;
  if (given.length > 0 ? row.loose || wasLoneCard : row.loose && !isSlotted) return given;
  // Where a parameter picks the row, or picks an element that had no twin, the taught row says nothing.
  const pickedOtherwise = given.length > 0 || (isWordingSlotted({ target, slotted }) && (position?.count ?? 1) === 1);
  if (pickedOtherwise && !isSlotted) return given;
  return [...given, { text: identity, index: row.texts.indexOf(identity) }];
}

export function isRowSlotted({ slotted }: Sought): boolean {
  return slotted.some((path) => path.startsWith('row.'));
}

function isInRow(sought: Sought, row: Target['row'], captions: string[] = []): boolean {
  const { row: taught, text: own = '', group } = sought.target;
  const controls = [own, ...(group?.companions ?? []), ...captions].filter((each) => each !== taught?.identity);
  return rowConditions(sought).every(({ text, index }) => {
    const place = taught?.loose && text !== taught.identity ? -1 : index;
    return taught && row && textsInPlace(taught, place, row, controls).some((other) => fold(other) === fold(text));
  });
}

/** A part of the page, unlike a record, may get a new heading and still be the same. */
function isSamePart(sought: Sought, candidate: Target): boolean {
  const { row, neighbours } = sought.target;
  if (isRowSlotted(sought)) return false;
  if (row?.keys?.some((key) => keysOf(candidate).includes(key))) return true;
  const heading = candidate.neighbours?.heading;
  const isSection = isInput(sought.target) && row?.identity !== undefined && row.identity === neighbours?.heading;
  return isSection && heading !== undefined && relateLabels(row.identity ?? '', heading).likeness === 'same';
}

export function standsInRow(sought: Sought, candidate: Target): boolean {
  const conditions = rowConditions(sought);
  if (conditions.length === 0) return true;
  const { target } = sought;
  if (target.row?.section && fold(target.row.section) !== fold(candidate.neighbours?.heading ?? '')) return false;
  const captions = [candidate.text ?? '', ...(candidate.group?.companions ?? [])].filter(
    (caption) => !conditions.some(({ text }) => fold(text) === fold(caption)),
  );
  if (isInRow(sought, candidate.row, captions) || isSamePart(sought, candidate)) return true;
  if (captionRepeatsRow(sought) && isWordingSlotted(sought) && hasSlottedWording(sought, candidate)) {
    return conditions.every(({ text }) => fold(captionOf(candidate)).includes(fold(text))) && !isOwnRow(target);
  }
  const standsAlone = (candidate.row?.texts.length ?? 0) <= 1 && isWordingSlotted(sought);
  if (standsAlone && conditions.every(({ text }) => fold(text) === fold(captionOf(candidate)))) return true;
  // A box that had only words beside it may now have them as its label.
  return (
    isInput(target) &&
    wordingsOf(target).length === 0 &&
    conditions.every(
      ({ text }) => fold(text) === fold(candidate.label ?? candidate.nearLabel ?? '') && !candidate.row?.cell,
    )
  );
}

export function marksOf({ classes = [], icon = [], row }: Target): string[] {
  return [...classes, ...icon, ...(row?.cell ? [row.cell] : [])];
}

export function hasSlottedWording({ target, slotted }: Sought, candidate: Target): boolean {
  return wordingFields.every((field) => {
    const wanted = target[field];
    if (!slotted.includes(field) || wanted === undefined) return true;
    const found = candidate[field] ?? candidate.name ?? candidate.text ?? candidate.nearLabel ?? '';
    if (target.detailed && goesOnToDetail(found, wanted)) return true;
    if (target.detailed && target.lead && candidate.lead && fold(candidate.lead) === fold(wanted)) return true;
    if (isIdentifierFor(found, wanted)) return true;
    // A year in brackets, unlike a small count, is part of a name.
    const bare = (text: string): string => fold(/\(\d{1,3}\)$/.test(text) ? text.replace(counter, '') : text);
    const isCounted = counter.test(wanted) || target.role === 'heading';
    return fold(found) === fold(wanted) || (isCounted && bare(found) === bare(wanted));
  });
}

/** Whether the caption only repeats what picks the row, with words of its own around it: "Delete Ann". */
export function captionRepeatsRow(sought: Sought): boolean {
  const caption = fold(captionOf(sought.target));
  const repeats = ({ text }: RowCondition): boolean => caption !== fold(text) && caption.includes(fold(text));
  return isRowSlotted(sought) && rowConditions(sought).some(repeats);
}

export function isOfKind(sought: Sought, candidate: Target): boolean {
  const { target } = sought;
  if (kindOf(target) === kindOf(candidate)) return true;
  // A value may be written anywhere on a page, so it finds only the sort of element that was taught.
  const worded = essence(captionOf(target)) !== '' && !isWordingSlotted(sought);
  return worded && isPressable(target) && isPressable(candidate);
}

/** The conditions that an element's own outline can settle. */
export function mayBe(sought: Sought, candidate: Target): boolean {
  return isOfKind(sought, candidate) && (hasSlottedWording(sought, candidate) || captionRepeatsRow(sought));
}

/** No score makes up for one of these. */
export function meetsConditions(sought: Sought, candidate: Target): boolean {
  const others = sought.slotted.filter((path) => /^(attributes\.|neighbours\.|row\.cell$)/.test(path));
  return (
    mayBe(sought, candidate) &&
    standsInRow(sought, candidate) &&
    others.every((path) => fold(textAt(candidate, path) ?? '') === fold(textAt(sought.target, path) ?? ''))
  );
}
