import type { Clues } from '@watch-and-learn/contracts';
import { overlap } from '../matching/words.ts';
import { cluesFor, distinct, fitting, type Spot } from './choose.ts';
import { isLabel, labelOf, marksOf, titles } from './labels.ts';
import { labelKey } from './phrases.ts';
import { is, leavesOf, outwards, partsOf, type Piece, type Pieces } from './pieces.ts';

type Markup = NonNullable<Clues['card']>;
type Field = NonNullable<Clues['fields']>[number];

const items = 'li, article, tr, [role=listitem], [role=option], [role=article]';

/** The element that makes a piece what it is, among its wrappers. */
function coreOf({ elements }: Piece): Element | undefined {
  return elements.findLast((element) => element.matches(items)) ?? elements.at(-1);
}

/** Its class counts only if all of its series have it, as “odd” and “even” do not. */
export function markupOf(card: Piece): Markup {
  const core = coreOf(card);
  const series = seriesOf(card).slice(0, 20);
  return {
    tag: core?.localName ?? '',
    class: [...(core?.classList ?? [])].find((name) => series.every((each) => hasClass(each, name))),
  };
}

export function hasClass({ elements }: Piece, name: string | undefined): boolean {
  return name !== undefined && elements.some(({ classList }) => classList.contains(name));
}

export function hasTag({ elements }: Piece, { tag }: Markup): boolean {
  return elements.some(({ localName }) => localName === tag);
}

function buildOf(card: Piece): string[] {
  return leavesOf(card).map(({ elements }) => elements.at(-1)?.localName ?? '');
}

/** Either may have wrappers, around it or inside. */
function hasCoreOf(piece: Piece, other: Piece): boolean {
  const core = coreOf(other);
  const isLike = ({ localName, classList }: Element): boolean =>
    localName === core?.localName &&
    (classList.length === 0
      ? core.classList.length === 0
      : [...classList].some((name) => core.classList.contains(name)));
  return piece.elements.some(isLike);
}

function areAlike(one: Piece, other: Piece): boolean {
  const sameTag = coreOf(one) !== undefined && coreOf(one)?.localName === coreOf(other)?.localName;
  if (sameTag && is(one, items)) return true;
  const [first, second] = [buildOf(one), buildOf(other)];
  if (!hasCoreOf(one, other) && !hasCoreOf(other, one))
    return sameTag && first.length > 1 && first.join() === second.join();
  return overlap(first, second) > 0.6 || (first.length === second.length && is(one, '[class]'));
}

const knownSeries = new WeakMap<Piece, Piece[]>();

/** It and the neighbours that repeat it. */
export function seriesOf(card: Piece): Piece[] {
  const known = knownSeries.get(card);
  if (known) return known;
  const parts = partsOf(card.parent);
  const index = parts.indexOf(card);
  const start = parts.findLastIndex((part, at) => at < index && is(part, titles));
  const end = parts.findIndex((part, at) => at > index && is(part, titles));
  // Only a class makes one series of what stands under different headings.
  const belongs = (other: Piece, at: number): boolean =>
    (at > start && (end < 0 || at < end)) || hasClass(other, coreOf(card)?.classList[0]);
  const series = parts.filter(
    (other, at) => other === card || (!knownSeries.has(other) && belongs(other, at) && areAlike(card, other)),
  );
  for (const each of series) knownSeries.set(each, series);
  return series;
}

/** An entry of a list, by its markup or because it is repeated. Lines that each have a label of their own are not. */
export function isCard(piece: Piece): boolean {
  if (!piece.parent || is(piece, `${titles}, td, th, dd, dt, section, fieldset`)) return false;
  const series = seriesOf(piece);
  const labels = series.slice(0, 5).map((card) =>
    leavesOf(card)
      .filter(isLabel)
      .map(({ text }) => text)
      .join(),
  );
  if (new Set(labels).size > 1 && labels.every(Boolean)) return false;
  const parts = piece.parent.children;
  const hasNeighbour =
    series.length > 3 ||
    series.some((each, index) => index > 0 && parts[parts.indexOf(each) - 1] === series[index - 1]);
  return hasNeighbour || is(piece, 'li, article, [role=listitem]');
}

/** The nearest that holds more than this piece, and better one with a text of its own: “Now $4” is only a card's line. */
export function cardAround(piece: Piece, pieces: Pieces): Piece | undefined {
  const others = (card: Piece): Piece[] =>
    leavesOf(card).filter(
      (leaf) => !isLabel(leaf) && /[\p{L}\p{N}]/u.test(leaf.text) && !outwards(leaf).includes(piece),
    );
  const cards = outwards(piece)
    .slice(1, 5)
    .filter((each) => isCard(each) && others(each).length > 0);
  const isSole = (leaf: Piece): boolean =>
    !pieces.all.some((other) => other !== leaf && other.children.length === 0 && other.text === leaf.text);
  return cards.find((card) => others(card).slice(0, 30).some(isSole)) ?? cards[0];
}

export interface CardSpot extends Spot {
  piece: Piece;
}

/** Running text with a bold word in it is one field. */
function fieldsIn(piece: Piece): Piece[] {
  const parts = partsOf(piece);
  const isProse = parts.some((part) => part.elements.length === 0 && /\p{L}.*\s/u.test(part.text) && !isLabel(part));
  return piece.children.length === 0 || (isProse && !piece.text.includes('\n') && !parts.some(isLabel))
    ? [piece]
    : parts.flatMap(fieldsIn);
}

/** What a card says. A neighbouring text is a label only if it reads as one, or several cards have it. */
export function spotsIn(card: Piece, fixed: Set<string>): CardSpot[] {
  const labels = new Set([
    ...fixed,
    ...leavesOf(card)
      .filter(isLabel)
      .map(({ text }) => labelKey(text)),
  ]);
  return fieldsIn(card)
    .filter((piece) => /[\p{L}\p{N}]/u.test(piece.text) && !labels.has(labelKey(piece.text)))
    .map((piece) => {
      const label = labelOf(piece);
      return { piece, label: labels.has(labelKey(label)) ? label : undefined, marks: marksOf(piece) };
    });
}

/** The texts that several cards have beside a value. */
export function fixedTexts(series: Piece[]): Set<string> {
  const labelsIn = (card: Piece): Set<string> =>
    new Set(
      leavesOf(card).flatMap(
        (leaf) => (partsOf(leaf.parent).length === 2 && leaf.parent !== card && labelKey(labelOf(leaf))) || [],
      ),
    );
  const labels = series.slice(0, 10).flatMap((card) => [...labelsIn(card)]);
  const isCommon = (label: string): boolean =>
    labels.filter((other) => other === label).length > Math.max(1, Math.min(series.length, 10) / 2);
  return new Set(labels.filter(isCommon));
}

function nameOf({ label, marks, piece }: CardSpot, field: Field, index: number): string {
  const worded = field.marks
    .map((mark) => /^(?:itemprop|data-field|class)=(?:.*(?:__|-))?([a-z]{3,})$/i.exec(mark)?.[1])
    .find(Boolean);
  return label ?? worded ?? (is(piece, titles) || marks.includes('tag=a') ? 'title' : `text ${index + 1}`);
}

/** The columns of repeated cards, going by the fullest. */
export function columnsOf(series: Piece[], chosen: Piece): { name: string; field: Field; piece: Piece }[] {
  const fixed = fixedTexts(series);
  const spots = [chosen, ...series.slice(0, 20)]
    .map((card) => spotsIn(card, fixed))
    .reduce((most, each) => (each.length > most.length ? each : most));
  const fields = spots.map((spot, index): Field => {
    const { label, marks } = cluesFor(spot, spots);
    // An id belongs to one card.
    const shared = marks.filter((mark) => !mark.startsWith('id='));
    return {
      label,
      marks: label || shared.some((mark) => !mark.startsWith('shape=')) ? shared : [...shared, placeOf(index, spots)],
    };
  });
  const names = distinct(spots.map((spot, index) => nameOf(spot, fields[index] as Field, index)));
  return spots.map(({ piece }, index) => ({ name: names[index] ?? '', field: fields[index] as Field, piece }));
}

function placeOf(index: number, spots: Spot[]): string {
  return `place=${index + 1} of ${spots.length}`;
}

/**
 * Each card's piece for a field, or nothing if the cards do not have that field. The surest clue that any card bears
 * out is used for all, so that a card which lacks the field does not give another in its place.
 */
export function fieldOfEach(field: Field, all: Field[], cards: CardSpot[][]): (Piece | undefined)[] | undefined {
  const rivals = all.flatMap(({ label }) => (label && label !== field.label ? label : []));
  const theirs = new Set(
    all.flatMap((other) => (other === field ? [] : other.marks.filter((mark) => !/^(shape|place)=/.test(mark)))),
  );
  const isFree = ({ label, marks }: Spot): boolean =>
    !rivals.includes(label ?? '') && !marks.some((mark) => theirs.has(mark));
  const byMark =
    (kind: RegExp) =>
    (spots: CardSpot[]): CardSpot[] =>
      spots.filter(
        (spot, index) =>
          isFree(spot) &&
          [...spot.marks, placeOf(index, spots)].some((mark) => kind.test(mark) && field.marks.includes(mark)),
      );
  const ways = field.label
    ? [
        (spots: CardSpot[]): CardSpot[] => fitting({ label: field.label, marks: [], rivals }, spots),
        byMark(/^(?!tag=|shape=)/),
      ]
    : [/^(?!tag=|shape=|place=)/, /^tag=/, /^shape=/, /^place=/].map(byMark);
  for (const way of ways) {
    const found = cards.map(way);
    if (found.some(({ length }) => length === 1) && found.every(({ length }) => length <= 1))
      return found.map(([spot]) => spot?.piece);
  }
  return undefined;
}
