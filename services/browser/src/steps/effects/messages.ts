import { essence, overlap, wordsOf } from '../../page/matching/words.ts';
import type { PageText } from '../../page/protocol.ts';
import {
  greets,
  hedges,
  negates,
  tellsOfFailure,
  tellsOfObstacle,
  tellsOfOutcome,
  tellsOfRemoval,
  tellsOnlyOfKeeping,
} from './vocabulary.ts';

export function isMessage({ place }: PageText): boolean {
  return place === 'notice' || place === 'prose';
}

export function isLine(sign: PageText): boolean {
  return isMessage(sign) || sign.place === 'item';
}

/** Counters, times and ids differ from run to run. */
export function lastingWords(text: string): string[] {
  return wordsOf(text).filter((word) => !/\d/.test(word));
}

/** Equal for lines that differ only in their numbers. */
export function shapeOf(text: string): string {
  return lastingWords(text).join(' ');
}

export function confirms(text: string): boolean {
  return tellsOfOutcome(text) || greets(text);
}

/** More than a caption, and neither a question nor word of work in progress. Some scripts have no spaces. */
export function isStatement(text: string): boolean {
  return (lastingWords(text).length >= 2 || /\p{Lo}{4}/u.test(text)) && !/([?？:：…]|\.\.\.)\s*$/.test(text);
}

export function refuses(text: string): boolean {
  return tellsOfFailure(text) || tellsOfObstacle(text);
}

/** The site's own part of a message. */
export function withoutValues(text: string, values: string[]): string {
  return values
    .filter((value) => /\p{L}/u.test(value) && value.length <= text.length)
    .reduce((rest, value) => rest.replace(new RegExp(`(?<!\\p{L})${RegExp.escape(value)}(?!\\p{L})`, 'iu'), ' '), text);
}

function takesBack(expected: string, actual: string): boolean {
  const isNone = (text: string): boolean => /^(no|0)\s/i.test(text);
  return [refuses, hedges, negates, isNone].some((says) => says(actual) && !says(expected));
}

/** Whether a message says what the taught one said, about whichever record. */
export function saysTheSame(expected: string, actual: string): boolean {
  if (takesBack(expected, actual)) return false;
  const [wanted, got] = [lastingWords(expected), lastingWords(actual)];
  const verdict = wanted.filter(confirms);
  if (verdict.length > 0) return verdict.every((word) => got.includes(word));
  return wanted.length > 0 ? overlap(wanted, got) >= 0.6 : essence(expected) === essence(actual);
}

/**
 * Where no word for the outcome is known, any word may be the one that tells it. Only names, dates and endings may
 * differ.
 */
export function keepsItsWords(expected: string, actual: string): boolean {
  if (confirms(expected)) return true;
  const got = lastingWords(actual);
  const telling = expected.replace(/\d\.? \p{L}+ \d|(?<!\p{L})\p{Lu}[\p{L}\p{M}]*/gu, ' ');
  const isForm = (word: string, other: string): boolean =>
    other.startsWith(word.slice(0, Math.max(4, word.length - 2)));
  return lastingWords(telling).every((word) => word.length < 4 || got.some((other) => isForm(word, other)));
}

/** Whether a message tells of the taught success in other words. "Deleted" is no rewording of "Saved". */
export function rewords(expected: string, actual: string, markedAsSuccess = false): boolean {
  if (takesBack(expected, actual) || lastingWords(actual).length > 20) return false;
  if (tellsOfRemoval(expected) ? tellsOnlyOfKeeping(actual) : tellsOfRemoval(actual)) return false;
  return markedAsSuccess || tellsOfOutcome(actual);
}

const politeOpening = /^(?:are you sure|do you|would you)\b.{0,20}? to /i;

/** "Do you wish to delete it?" as "Delete it?". */
function asksMoreOrLessPolitely(expected: string, actual: string): boolean {
  const [wanted = '', got = ''] = [expected, actual].map((text) => text.replace(politeOpening, ''));
  return wordsOf(wanted)[0] === wordsOf(got)[0] && saysTheSame(wanted, got);
}

/** The same question about another row: what only one of the two rows says is left out of its message. */
export function asksTheSame(expected: string, actual: string, taughtRow: string[], foundRow: string[]): boolean {
  const without = (message: string, row: string[], otherRow: string[]): string => {
    const own = new Set(row.flatMap(wordsOf)).difference(new Set(otherRow.flatMap(wordsOf)));
    return wordsOf(message)
      .filter((word) => !own.has(word))
      .join(' ');
  };
  return (
    saysTheSame(expected, actual) ||
    asksMoreOrLessPolitely(expected, actual) ||
    (tellsOfOutcome(expected) && !`${expected}${actual}`.includes('?') && rewords(expected, actual)) ||
    saysTheSame(without(expected, taughtRow, foundRow), without(actual, foundRow, taughtRow))
  );
}

/** Whether these lines hold the text, though the page may have formatted it or broken it up. */
export function spellsOut(expected: string, lines: string[]): boolean {
  const wanted = wordsOf(expected).slice(0, 8).join(' ');
  const shown = lines.filter((line) => refuses(expected) || !refuses(line)).flatMap(wordsOf);
  return ` ${shown.join(' ')} `.includes(wanted ? ` ${wanted} ` : '');
}
