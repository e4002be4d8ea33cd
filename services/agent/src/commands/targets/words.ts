import { wordSet } from '../../routines/wording/english.ts';
import { fold } from '../../routines/wording/tokens.ts';

/** People leave these out: “forgot password”. */
const slightWords = wordSet('the my your our');

export function isSameName(a: string, b: string): boolean {
  return compact(a) === compact(b);
}

/** The text's other words, if some run of its whole words spells the name. */
export function wordsAround(text: string, name: string): { before: string[]; after: string[] } | undefined {
  const firmWords = (each: string): string[] => nameWords(each).filter((word) => !slightWords.has(word));
  const [words, wanted] = [firmWords(text), firmWords(name).join('')];
  if (!wanted) return undefined;
  for (const start of words.keys()) {
    let [spelled, end] = ['', start];
    while (end < words.length && spelled.length < wanted.length) spelled += words[end++];
    if (spelled === wanted) return { before: words.slice(0, start), after: words.slice(end) };
  }
  return undefined;
}

export function nameWords(text: string): string[] {
  return (
    fold(text)
      .normalize('NFD')
      .replace(/(?<=[a-z])\p{M}+/gu, '')
      .replaceAll('&', ' and ')
      .match(/(?:\d[.,](?=\d)|[\p{L}\p{N}\p{M}])+[+#]*/gu) ?? []
  );
}

/** “Log in” and “login” are the same. A name with no letters, such as ×, stays as it is. */
export function compact(text: string): string {
  return nameWords(text).join('') || text.trim();
}
