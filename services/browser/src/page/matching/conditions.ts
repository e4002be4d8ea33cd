import type { Target } from '@watch-and-learn/contracts';
import { kindOf } from './kinds.ts';
import { fold } from './words.ts';

export interface Sought {
  target: Target;
  /** Paths in the target that hold a parameter, such as `name` or `row.identity`. */
  slotted: string[];
}

export const wordingFields = ['name', 'label', 'text', 'placeholder'] as const;

export function wordingsOf(target: Target): string[] {
  return wordingFields.flatMap((field) => target[field] ?? []);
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

/** A text that the element's row must have, and the column where it stood. */
export interface RowCondition {
  text: string;
  index: number;
}

export function rowConditions({ target, slotted }: Sought): RowCondition[] {
  const { row, position } = target;
  if (!row) return [];
  const given = row.texts.flatMap((text, index) => (slotted.includes(`row.texts.${index}`) ? [{ text, index }] : []));
  const { identity } = row;
  if (identity === undefined || given.some(({ text }) => text === identity)) return given;
  // Where a parameter picks the row, or picks an element that had no twin, the taught row says nothing.
  const pickedOtherwise = given.length > 0 || (isWordingSlotted({ target, slotted }) && (position?.count ?? 1) === 1);
  if (pickedOtherwise && !slotted.includes('row.identity')) return given;
  return [...given, { text: identity, index: row.texts.indexOf(identity) }];
}

/** The texts in `row` that stand where the taught one did: under its header, else in its markup, else at its count. */
function textsInPlace(taught: Target['row'], index: number, row: NonNullable<Target['row']>): string[] {
  if (index < 0) return row.texts;
  for (const guide of ['columns', 'places'] as const) {
    const place = taught?.[guide]?.[index];
    if (place && row[guide]?.includes(place)) return row.texts.filter((_, at) => row[guide]?.[at] === place);
  }
  // In a table with as many cells as before, that cell is empty.
  const cellCount = (each: Target['row']): string | undefined => each?.places?.[0]?.match(/^cell \d+ of (\d+)$/)?.[1];
  const sameTable = cellCount(row) !== undefined && cellCount(row) === cellCount(taught);
  return sameTable ? [] : row.texts.slice(index, index + 1);
}

export function isInRow(sought: Sought, row: Target['row']): boolean {
  return rowConditions(sought).every(
    ({ text, index }) => row && textsInPlace(sought.target.row, index, row).some((other) => fold(other) === fold(text)),
  );
}

export function marksOf({ classes = [], icon = [], row }: Target): string[] {
  return [...classes, ...icon, ...(row?.cell ? [row.cell] : [])];
}

/** The conditions that an element's own outline can settle. */
export function mayBe({ target, slotted }: Sought, candidate: Target): boolean {
  if (kindOf(target) !== kindOf(candidate)) return false;
  return wordingFields.every((field) => {
    const wanted = target[field];
    if (!slotted.includes(field) || wanted === undefined) return true;
    return fold(candidate[field] ?? candidate.name ?? candidate.text ?? '') === fold(wanted);
  });
}

/** No score makes up for one of these. */
export function meetsConditions(sought: Sought, candidate: Target): boolean {
  const others = sought.slotted.filter((path) => /^(attributes|neighbours)\./.test(path));
  return (
    mayBe(sought, candidate) &&
    isInRow(sought, candidate.row) &&
    (sought.target.row?.marks ?? []).every((mark) => marksOf(candidate).includes(mark)) &&
    others.every((path) => fold(textAt(candidate, path) ?? '') === fold(textAt(sought.target, path) ?? ''))
  );
}
