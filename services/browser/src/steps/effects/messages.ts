import { essence, overlap, wordsOf } from '../../page/matching/words.ts';
import type { PageText } from '../../page/protocol.ts';

const confirming = new Set(
  `saved created added sent submitted updated deleted removed archived published uploaded booked placed received
  confirmed approved registered subscribed success successful successfully thank thanks welcome done`.split(/\s+/),
);
const refusing = new Set(
  `error errors failed failure invalid cannot couldn unable not denied refused rejected wrong incorrect sorry already
  required forbidden unsaved`.split(/\s+/),
);

/** Counters, times and ids differ from run to run. */
export function lastingWords(text: string): string[] {
  return wordsOf(text).filter((word) => !/\d/.test(word));
}

export function confirms(text: string): boolean {
  return wordsOf(text).some((word) => confirming.has(word));
}

export function refuses(text: string): boolean {
  return wordsOf(text).some((word) => refusing.has(word));
}

/** A notice of an error. A typed value that it repeats, such as "Error report", does not make it one. */
export function complains({ text, place }: PageText, values: string[]): boolean {
  const given = values.flatMap(wordsOf);
  return (
    place === 'notice' &&
    refuses(
      wordsOf(text)
        .filter((word) => !given.includes(word))
        .join(' '),
    )
  );
}

/** Whether a message says what the taught one said, about whichever record. */
export function saysTheSame(expected: string, actual: string): boolean {
  const [wanted, got] = [lastingWords(expected), lastingWords(actual)];
  if (got.some((word) => refusing.has(word) && !wanted.includes(word))) return false;
  const verdict = wanted.filter((word) => confirming.has(word));
  if (verdict.length > 0) return verdict.every((word) => got.includes(word));
  return wanted.length > 0 ? overlap(wanted, got) >= 0.6 : essence(expected) === essence(actual);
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
    saysTheSame(without(expected, taughtRow, foundRow), without(actual, foundRow, taughtRow))
  );
}

/** Whether these lines hold the text, though the page may have formatted it or broken it up. */
export function spellsOut(expected: string, lines: string[]): boolean {
  const wanted = wordsOf(expected).slice(0, 8).join(' ');
  const shown = lines.filter((line) => refuses(expected) || !refuses(line)).flatMap(wordsOf);
  return ` ${shown.join(' ')} `.includes(wanted ? ` ${wanted} ` : '');
}
