import type { Clues } from '@watch-and-learn/contracts';
import { closest, lineage } from '../dom.ts';
import {
  cardAround,
  columnsOf,
  fieldOfEach,
  fixedTexts,
  hasClass,
  hasTag,
  isCard,
  markupOf,
  seriesOf,
  spotsIn,
} from './cards.ts';
import { cluesFor, fitting, type Spot } from './choose.ts';
import { boundsOfAll, type Finding, listed, type Offer, type Read, readingOf } from './finding.ts';
import { captionOver, givenLabel, namesOn } from './labels.ts';
import { saysEmpty, saysLoading, saysTrouble } from './phrases.ts';
import { is, isButton, outwards, partsOf, type Piece, type Pieces } from './pieces.ts';

type Markup = NonNullable<Clues['card']>;

interface Group extends Spot {
  cards: Piece[];
}

const furniture = 'nav, footer, [role=navigation], [role=menu], [role=tablist]';

function groupOf(cards: Piece[], { tag }: Markup): Group {
  const first = cards[0] as Piece;
  const core = first.elements.findLast(({ localName }) => localName === tag) as Element;
  const around = lineage(core)
    .slice(1, 6)
    .filter((element) => cards.every(({ elements }) => elements.some((each) => element.contains(each))));
  const holder = cards.length > 1 && first.parent && partsOf(first.parent)[0] === first ? first.parent : first;
  return {
    cards,
    label: givenLabel(around.slice(0, 1)) ?? captionOver(holder),
    marks: namesOn(around.filter((each) => !each.matches('html, body'))),
  };
}

/** Of the runs under one label, the only one with several entries is told by that from stray links beside it. */
function withShapes(groups: Group[]): Group[] {
  for (const [label, namesakes] of Map.groupBy(groups, (group) => group.label)) {
    const [long, another] = namesakes.filter(({ cards }) => cards.length > 1);
    if (label && long && !another && namesakes.length > 1)
      long.marks.push(`shape=list ${namesakes.indexOf(long) + 1} of ${namesakes.length}`);
  }
  return groups;
}

/** Each run of cards with this markup. A class counts for as long as the page has it. */
function groupsOf(markup: Markup, pieces: Pieces, isOne: (card: Piece) => boolean): Group[] {
  const tagged = pieces.all.filter((piece) => piece.text && hasTag(piece, markup) && !isButton(piece));
  if (markup.tag === 'li') {
    const listOf = ({ elements }: Piece): unknown =>
      closest(elements.findLast((each) => each.matches('li')) as Element, 'ul, ol, menu');
    return Array.from(Map.groupBy(tagged, listOf).values(), (cards) => groupOf(cards, markup));
  }
  const classed = tagged.filter((piece) => hasClass(piece, markup.class));
  const runs =
    classed.length > 0
      ? Map.groupBy(classed, ({ parent }) => parent).values()
      : new Set(tagged.filter(isOne).map(seriesOf));
  const whole = [...runs].filter((cards) => cards.length > 0 && cards.every((card) => hasTag(card, markup)));
  return withShapes(whole.map((cards) => groupOf(cards, markup)));
}

function fieldsOfCards(cards: Piece[], fields: NonNullable<Clues['fields']>, count: number): string[][] | number {
  const fixed = fixedTexts(cards);
  const spots = cards.map((card) => spotsIn(card, fixed));
  const columns = fields.slice(0, count).map((field) => fieldOfEach(field, fields, spots));
  // A field that no card has is taken to be empty only if they hold nothing that could be it.
  const used = new Set(columns.flat());
  const hasUnknown = fields.length > count || spots.flat().some(({ piece }) => !used.has(piece));
  const lost = columns.findIndex((column) => !column);
  if (lost >= 0 && (hasUnknown || columns.filter(Boolean).length * 2 <= count)) return lost;
  return cards.map((_, row) => columns.map((column) => column?.[row]?.text ?? ''));
}

function holderOf([first, second]: Piece[]): Piece {
  return (second && first?.parent) || (first as Piece);
}

export function offersOfCards(piece: Piece, pieces: Pieces): Offer[] {
  const siblings = partsOf(piece.parent);
  const isEntry =
    is(piece, 'li') ||
    (siblings.length > 1 && markupOf(piece).class !== undefined && seriesOf(piece).length === siblings.length);
  const around = cardAround(piece, pieces);
  // The cells of a row are alike too.
  const isCell =
    !is(piece, 'li') && around !== undefined && around === piece.parent && markupOf(around).class !== undefined;
  const chosen = isEntry && !isCell ? piece : (around ?? outwards(piece).slice(0, 4).find(isCard));
  if (!chosen) return [];
  const markup = markupOf(chosen);
  const groups = groupsOf(markup, pieces, isCard);
  const group = groups.find(({ cards }) => cards.includes(chosen));
  if (!group) return [];
  const { cards } = group;
  const clues = { ...cluesFor(group, groups), card: markup };
  const offer = (action: Partial<Read> & Pick<Read, 'kind'>, value: string[][] | number): Offer[] =>
    typeof value === 'number'
      ? []
      : [
          {
            ...readingOf(holderOf(cards), value),
            bounds: boundsOfAll(cards),
            action: { target: { tag: markup.tag, attributes: {} }, clues, ...action },
          },
        ];
  const whole = offer(
    { kind: 'list' },
    cards.map(({ text }) => [text]),
  );
  const columns = columnsOf(cards, chosen);
  if (columns.length < 2) return whole;
  const fields = columns.map(({ field }) => field);
  const table = offer(
    { kind: 'table', columns: columns.map(({ name }) => name), clues: { ...clues, fields } },
    fieldsOfCards(cards, fields, fields.length),
  );
  const spots = [spotsIn(chosen, fixedTexts(cards))];
  const own = fields.find((field) => outwards(piece).includes(fieldOfEach(field, fields, spots)?.[0] as Piece));
  const ordered = own && [own, ...fields.filter((field) => field !== own)];
  const list = ordered
    ? offer({ kind: 'list', clues: { ...clues, fields: ordered } }, fieldsOfCards(cards, ordered, 1))
    : [];
  return [...(list.length > 0 ? list : whole), ...table];
}

export function findCards(
  { columns = [''] }: Read,
  clues: Clues,
  markup: Markup,
  exact: boolean,
  pieces: Pieces,
): Finding {
  const { fields } = clues;
  const rowsOf = (cards: Piece[]): string[][] | number =>
    fields ? fieldsOfCards(cards, fields, columns.length) : cards.map(({ text }) => [text]);
  const holdsCards = (piece: Piece): boolean =>
    piece.children.some((child) => child.children.length > 1 && hasTag(child, markup) && isCard(child));
  // A lone card is not repeated, so it is known by its fields.
  const isOne = (card: Piece): boolean =>
    fields
      ? card.children.length > 0 && (isCard(card) || (!holdsCards(card) && typeof rowsOf([card]) !== 'number'))
      : card.children.length === 0 || isCard(card);
  const groups = groupsOf(markup, pieces, isOne).filter(
    ({ cards }) => !(cards.length === 1 && saysEmpty(cards[0]?.text ?? '')),
  );
  const inContent = groups.filter(({ cards }) => !closest(cards[0]?.elements[0] as Element, furniture));
  const meant = clues.label === undefined && clues.marks.length === 0 ? inContent : fitting(clues, groups, exact);
  const complete = meant.filter(({ cards }) => typeof rowsOf(cards) !== 'number');
  const [first] = meant;
  if (!first) return { lacking: `The lists there are ${listed(groups.map(({ label }) => label))}.` };
  if (complete.length === 0)
    return { lacking: `Its entries have no "${columns[rowsOf(first.cards) as number] || 'such text'}".` };
  const note = complete
    .flatMap(({ cards }) => cards)
    .find(({ text }, _, { length }) => saysLoading(text) || (length === 1 && saysTrouble(text)));
  if (note) return { lacking: `It says "${note.text}".` };
  return { readings: complete.map(({ cards }) => readingOf(holderOf(cards), rowsOf(cards) as string[][])) };
}
