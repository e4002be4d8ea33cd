import type { Clues } from '@watch-and-learn/contracts';
import { relateLabels } from '../matching/meaning.ts';
import { similarity, wordsOf } from '../matching/words.ts';
import { labelKey } from './phrases.ts';

/** Something that might be what is to be read. */
export interface Spot {
  label?: string;
  section?: string;
  marks: string[];
  /** Its text is not of the taught kind, so only its very label speaks for it. */
  odd?: boolean;
}

export type SpotClues = Pick<Clues, 'label' | 'section' | 'marks' | 'rivals'>;

const mostRivals = 40;
/** A label that gains or loses one of these names another thing. */
const contrasts = new Set(
  `old new previous former original last next first min minimum max maximum average tax vat discount shipping delivery
  billing net gross excl incl before after estimated sub paid saved savings refund refunded credit fee fees weight items
  count limit archived closed open deleted cancelled suggested recommended related other not non per list`.split(/\s+/),
);

function areContrasted(taught: string | undefined, label: string | undefined): boolean {
  const [one, other] = [new Set(wordsOf(taught ?? '')), new Set(wordsOf(label ?? ''))];
  return [...one.symmetricDifference(other)].some((word) => contrasts.has(word));
}

/** Names of figures that are shown, which the labels of fields do not have. */
function plainly(label: string): string {
  return labelKey(label)
    .replace(/ (?:no|nr|num)(?: is)?$/, ' number')
    .replace(/\b(?:(?:amount|total|balance) (?:due|payable)|(?:total |amount )?to pay|grand total)\b/, 'total')
    .replace(/\b(?:unit (?:price|cost)|price each)\b/, 'price')
    .replace(/^(?:(?:units )?in stock|on hand|available|inventory|stock level)$/, 'stock');
}

/** “Order total” for “Total”, but neither “Total tax” nor “Billing city” for “Shipping city”. */
export function isRewording(taught: string | undefined, label: string | undefined): boolean {
  if (!taught || !label) return false;
  const { likeness, extras } = relateLabels(plainly(taught), plainly(label));
  const isWider = likeness === 'wider' && extras.length <= 2 && !areContrasted(taught, label);
  return isSame(taught, label) || likeness === 'same' || isWider;
}

function isSame(one: string | undefined, other: string | undefined): boolean {
  return labelKey(one) === labelKey(other);
}

/** What tells `spot` from the others. */
export function cluesFor(spot: Spot, all: Spot[]): SpotClues {
  const others = all.filter((other) => other !== spot);
  const common = new Set(others.flatMap(({ marks }) => marks));
  const marks = [...new Set(spot.marks)].filter((mark) => !common.has(mark));
  if (!labelKey(spot.label)) return { marks, section: marks.length === 0 ? spot.section : undefined };
  const index = all.indexOf(spot);
  const likeness = ({ label }: Spot): number => similarity(spot.label ?? '', label ?? '');
  const rivals = [
    ...others.filter((other) => likeness(other) > 0),
    ...all.slice(Math.max(0, index - 20), index + 20),
  ].flatMap(({ label }) => (label && !isSame(label, spot.label) ? label : []));
  const hasNamesake = others.some(({ label, section }) => isSame(label, spot.label) && !isSame(section, spot.section));
  return {
    label: spot.label,
    section: hasNamesake ? spot.section : undefined,
    marks,
    rivals: [...new Set(rivals)].slice(0, mostRivals),
  };
}

function withMarks<Some extends Spot>(spots: Some[], marks: string[], kind: RegExp): Some[] {
  const sought = marks.filter((mark) => kind.test(mark));
  return spots.filter((spot) => sought.some((mark) => spot.marks.includes(mark)));
}

const named = /^(?!class=|tag=|shape=)/;
const markKinds = [named, /^class=/, /^tag=/, /^shape=/];

/** Ids made of words are chosen by someone, so another such id means another thing. */
function isNamedOtherwise(spot: Spot, { marks }: SpotClues): boolean {
  const names = (all: string[]): string[] => all.filter((mark) => named.test(mark) && !/\d/.test(mark));
  const [taught, found] = [names(marks), names(spot.marks)];
  return taught.length > 0 && found.length > 0 && !taught.some((mark) => found.includes(mark));
}

function narrowed<Some extends Spot>(spots: Some[], { marks }: SpotClues): Some[] {
  return markKinds.reduce((left, kind) => {
    const marked = left.length > 1 ? withMarks(left, marks, kind) : [];
    return marked.length > 0 ? marked : left;
  }, spots);
}

/** Those that fit best: one if it is found. With `exact`, a value given to the run is in the label. */
export function fitting<Some extends Spot>(clues: SpotClues, all: Some[], exact = false): Some[] {
  const { label, section, marks, rivals = [] } = clues;
  const inSection = section === undefined ? all : all.filter((spot) => isRewording(section, spot.section));
  const same = label === undefined ? [] : inSection.filter((spot) => isSame(spot.label, label));
  if (same.length > 0 || exact) return narrowed(same, clues);

  const taken = new Set(rivals.map(labelKey));
  const free = all.filter((spot) => !spot.odd && !taken.has(labelKey(spot.label)));
  const uncontradicted = free.filter(
    (spot) => label === undefined || isRewording(label, spot.label) || !areContrasted(label, spot.label),
  );
  const byName = withMarks(uncontradicted, marks, named);
  if (byName.length > 0) return narrowed(byName, clues);
  const possible = free.filter((spot) => inSection.includes(spot) && !isNamedOtherwise(spot, clues));
  if (label !== undefined) {
    const reworded = possible.filter((spot) => isRewording(label, spot.label));
    // What seemed a label may have been data, such as a description above a price.
    return reworded.length > 0
      ? reworded
      : withMarks(
          possible.filter((spot) => uncontradicted.includes(spot)),
          marks,
          /^class=/,
        );
  }
  if (marks.length === 0) return section === undefined ? [] : possible;
  for (const kind of markKinds.slice(1)) {
    const marked = withMarks(possible, marks, kind);
    if (marked.length > 0) return narrowed(marked, clues);
  }
  return [];
}

/** Where each taught header stands now, or -1. */
export function placeColumns(taught: string[], headers: string[]): number[] {
  const free = headers.filter((header) => !taught.some((column) => isSame(column, header)));
  const lost = taught.filter((column) => !headers.some((header) => isSame(column, header)));
  return taught.map((column) => {
    if (!lost.includes(column)) return headers.findIndex((header) => isSame(column, header));
    const [header, another] = free.filter((each) => isRewording(column, each));
    const isSole = header !== undefined && !another && lost.filter((each) => isRewording(each, header)).length === 1;
    return isSole ? headers.indexOf(header) : -1;
  });
}

/** Numbers those that repeat, since they become keys. */
export function distinct(names: string[]): string[] {
  return names.map((name, index) => {
    const earlier = names.slice(0, index).filter((other) => other === name).length;
    return earlier > 0 && name ? `${name} ${earlier + 1}` : name;
  });
}
