/** What can be told from a text alone. */
import type { Clues } from '@watch-and-learn/contracts';
import { fold, tidy, wordsOf } from '../matching/words.ts';

export type Cut = NonNullable<Clues['cut']>;

const anchorWords = 4;
const working =
  /^(?:(?:loading|calculating|fetching|generating|updating|searching|computing|checking|retrieving|refreshing)\b.{0,30}(?:…|\.\.\.)|loading|calculating|please wait\b.*|(?:just a|one) moment\b.*|\p{L}+ing ?(?:…|\.\.\.))$/iu;
const unfilled = /^\W*(?:undefined|null|NaN|Invalid Date|\[object Object\])\W*$|\{\{.*\}\}|^[^\p{L}\p{N}\p{So}]*$/u;
const emptiness =
  /^(?:(?:sorry\W+)?(?:there (?:are|is) |you have |we found )?(?:no|nothing|none|0)\b|.{0,40}\b(?:is empty|no (?:results|matches)|did not match|any \p{L}+ yet))/iu;
const trouble = /\b(?:error|failed|could ?n[o'’]t|unable|unavailable|went wrong|try again|permission|connection)\b/i;

export function saysLoading(text: string): boolean {
  return working.test(text);
}

export function saysTrouble(text: string): boolean {
  return trouble.test(text);
}

export function saysEmpty(text: string): boolean {
  return text.length < 120 && emptiness.test(text) && !saysTrouble(text);
}

function isNumeric(text: string): boolean {
  const count = (kind: RegExp): number => text.match(kind)?.length ?? 0;
  return count(/\p{N}/gu) > 0 && count(/\p{N}/gu) >= count(/\p{L}/gu);
}

/** Whether it stands where a value like `example` is yet to come, or has failed to. */
export function isPlaceholder(text: string, example = ''): boolean {
  if (text !== '' && text === example) return false;
  if (saysLoading(text) || unfilled.test(text)) return true;
  return (isNumeric(example) && !/\p{N}/u.test(text)) || (saysTrouble(text) && /\s/.test(text) && !/\s/.test(example));
}

/** The same for `$4.50` and `$1,200.00`, and for any two names. */
export function shapeOf(text: string): string {
  if (/^\S+@\S+$/.test(text)) return 'a@a';
  if (!/\p{N}/u.test(text)) return 'a';
  return text
    .replace(/\p{N}+(?:[.,]\p{N}+)*/gu, '9')
    .replace(/\p{L}+(?:\s+\p{L}+)*/gu, 'a')
    .slice(0, 20);
}

export function isAlikeInKind(text: string, example: string): boolean {
  if (shapeOf(text) === shapeOf(example)) return true;
  const isCode = /^(?=\S*\p{L})\S*\p{N}\S*$/u.test(example);
  return isCode && /^\S+$/.test(text) && (text.length === example.length || /\p{L}.*\p{N}|\p{N}.*\p{L}/u.test(text));
}

/** The fixed words that lead up to a value: its last clause, from after the last number. */
export function lastClause(text: string): string {
  const clause = text.split(/\S*\p{N}\S*|[.!?,;|·•—–]\s(?=.*\p{L})/u).at(-1) ?? '';
  return clause
    .trimStart()
    .split(/(?<=\s)(?=\S)/)
    .slice(-anchorWords)
    .join('');
}

/** The words around `text.slice(start, end)`. */
export function cutAround(text: string, start: number, end: number): Cut {
  const [prefix, suffix] = [text.slice(0, start), text.slice(end)];
  const [clause = ''] = suffix.split(/(?<=\s)\S*\p{N}|(?<=[.!?,;|·•—–]\s)|(?<=\n)/u);
  const after = clause
    .split(/(?<=\S)(?=\s)/)
    .slice(0, anchorWords)
    .join('');
  return { before: lastClause(prefix) || prefix.slice(-1), after: after.slice(0, 80) };
}

function loosely(words: string): string {
  return words.split(/\s+/).map(RegExp.escape).join('\\s+');
}

function endingAt(after: string): string {
  if (after === '') return '$';
  if (after.trim() === '') return after.includes('\n') ? '(?=\\s*\\n|$)' : '(?=\\s+\\S*\\p{N})';
  if (/^[.!?]$/.test(after)) return `(?=${loosely(after)}$)`;
  // A full stop that ends the sentence is not the one in 3.50, nor in “J. Smith”.
  const stop = after.startsWith('.') ? '(?<!(?:^|\\s)(?:\\p{L}|Mrs?|Ms|Dr|St))' : '';
  return `${stop}(?=${loosely(after.trimEnd())}(?![\\p{L}\\p{N}]))`;
}

/** Each part of the text that stands between the cut's words. */
export function cutOut(text: string, { before, after }: Cut): string[] {
  const start = before ? `(?<=${/^\p{L}/u.test(before) ? '(?<!\\p{L})' : ''}${loosely(before)})` : '^';
  return Array.from(text.matchAll(new RegExp(`${start}[^]+?${endingAt(after)}`, 'giu')), ([found]) => found.trim());
}

/** Each word of the text that is made like `example`, which is one word with a digit in it. */
export function wordsLike(text: string, example: string): { value: string; label: string }[] {
  if (!/^\S*\p{N}\S*$/u.test(example)) return [];
  return [...text.matchAll(/\S+/g)].flatMap(({ 0: word, index }) => {
    const bare = word.replace(/^[(#"“]+|[.,;:!?)"”]+$/g, '');
    const value =
      [word, bare].find((each) => shapeOf(each) === shapeOf(example)) ??
      (/\p{N}/u.test(bare) && isAlikeInKind(bare, example) && bare);
    return value ? [{ value, label: lastClause(text.slice(0, index)) }] : [];
  });
}

/** A label without its colon, count or arrow. */
export function labelKey(label: string | undefined): string {
  return wordsOf((label ?? '').replace(/\(\s*\d+\s*\)|^\d+\s(?=\p{L})/u, ' ')).join(' ');
}

export function tidyLabel(label: string): string {
  return tidy(label)
    .replace(/[\s:*▲▼↑↓⇅]+$/u, '')
    .slice(0, 100);
}

export function isSameText(one: string, other: string): boolean {
  return fold(one) === fold(other);
}
