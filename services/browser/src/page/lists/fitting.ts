import { fold } from '../matching/words.ts';

export interface Offer {
  text: string;
  /** Its separate pieces of text, such as a name over an address. */
  parts: string[];
}

function plain(text: string): string {
  return fold(text)
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '');
}

/** An address or a double name is one word, so "Ann" is in neither "ann@example.com" nor "Ann-Marie". */
function wordsIn(text: string): string {
  return (plain(text).match(/[\p{L}\p{M}\p{N}]+(?:[@.'’_+-][\p{L}\p{M}\p{N}]+)*[+#]*/gu) ?? []).join(' ');
}

/** What comes before a comma, a bracket or a dash. */
export function leadingName(text: string): string {
  return text.split(/\s*[,(<[·|]|\s[-–—]\s/)[0]?.trim() ?? '';
}

export function holdsTyped(text: string, typed: string): boolean {
  return plain(text).includes(plain(typed));
}

/** A line such as "No results for Paris" or "Add Paris…" repeats the text without being a thing that was found. */
function isEcho({ text }: Offer, value: string): boolean {
  const rest = ` ${wordsIn(text)} `.replace(` ${wordsIn(value)} `, ' ').trim();
  return (
    /^(no|nothing|searching|loading|create|search|add|use|invite|(see|show|view) all)\b/.test(rest) &&
    !wordsIn(text).startsWith(wordsIn(value))
  );
}

/** Those that fit best: equal to the value, else named by it, else holding it as whole words. */
export function fittingOffers<Each extends Offer>(
  value: string,
  offers: Each[],
  echoes = false,
): { fitting: Each[]; equal: boolean } {
  const equal = offers.filter(({ text }) => fold(text) === fold(value));
  const wanted = wordsIn(value);
  if (equal.length > 0 || !wanted) return { fitting: equal, equal: true };
  const real = offers.filter((offer) => echoes || !isEcho(offer, value));
  const holding = real.filter(({ text }) => ` ${wordsIn(text)} `.includes(` ${wanted} `));
  const named = holding.filter(({ text, parts }) =>
    [text, leadingName(text), parts[0] ?? ''].some((name) => wordsIn(name) === wanted),
  );
  return { fitting: named.length > 0 ? named : holding, equal: false };
}
