/** Lists and tables. A list is read as a table of one column. */
import type { Clues } from '@watch-and-learn/contracts';
import { lineage } from '../dom.ts';
import { findCards, offersOfCards } from './card-lists.ts';
import { isRewording } from './choose.ts';
import { type Finding, type Offer, type Read, readingOf } from './finding.ts';
import { captionOver, namesOn, titles } from './labels.ts';
import { labelKey, saysEmpty, saysLoading, saysTrouble } from './phrases.ts';
import { is, leavesOf, outwards, type Piece, type Pieces } from './pieces.ts';
import { findGrid, offersOfGrid } from './tables.ts';

/** The list and the table that a piece is part of. */
export function offerSeries(piece: Piece, pieces: Pieces): Offer[] {
  const ofGrid = offersOfGrid(piece, pieces);
  return ofGrid.length > 0 ? ofGrid : offersOfCards(piece, pieces);
}

function isUnderHeading(element: Element, label: string | undefined): boolean {
  const before = lineage(element).find((each) => each.previousElementSibling)?.previousElementSibling;
  return before?.matches(titles) === true && isRewording(label, before.textContent);
}

/** The place of a list that has no entries: it says so, or its own element is there and empty. */
function emptyPlace({ label, marks }: Clues, pieces: Pieces): Piece | undefined {
  const isNamed = (elements: Element[]): boolean =>
    namesOn(elements).some((mark) => !mark.startsWith('class=') && marks.includes(mark));
  const isUnder = (piece: Piece): boolean => {
    const caption = is(piece, titles) ? piece.text : captionOver(piece);
    return labelKey(caption) === labelKey(label) || isRewording(label, caption);
  };
  const note = pieces.all.find(
    (piece) =>
      saysEmpty(piece.text) &&
      !piece.text.includes('\n') &&
      (isUnder(piece) || outwards(piece).some(({ elements }) => isNamed(elements))),
  );
  if (note) return note;
  const hollow = [...document.querySelectorAll('ul, ol, div, [role=list]')]
    .filter((element) => element.childElementCount === 0 && !element.textContent.trim() && element.checkVisibility())
    .find(
      (element) => isNamed([element]) || (element.matches('ul, ol, [role=list]') && isUnderHeading(element, label)),
    );
  const piece = hollow && pieces.around(hollow);
  const beside = hollow?.parentElement && pieces.around(hollow.parentElement);
  return beside && leavesOf(beside).some(({ text }) => saysLoading(text) || saysTrouble(text)) ? undefined : piece;
}

export function findSeries(read: Read, clues: Clues, slotted: string[], pieces: Pieces): Finding {
  const exact = slotted.includes('clues.label');
  const finding = clues.card ? findCards(read, clues, clues.card, exact, pieces) : findGrid(read, clues, exact, pieces);
  const empty = 'lacking' in finding ? emptyPlace(clues, pieces) : undefined;
  return empty ? { readings: [readingOf(empty, [])] } : finding;
}
