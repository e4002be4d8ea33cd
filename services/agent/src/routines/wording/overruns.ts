/** Unquoted values that hold more than the value, so that a run would type the rest of the request. */
import type { Parameter } from '@watch-and-learn/contracts';
import { connectingWords, functionWords } from './english.ts';
import { keyOf, type Pattern } from './pattern.ts';
import { quotedSpans, tokenize, wordsOf } from './tokens.ts';

/** True where the value goes on after its quotation, to the same wording again, or to more work on the site. */
export function holdsAnotherRequest(text: string, { literals }: Pattern): boolean {
  if (!/\b(?:and|then)\b/i.test(text)) return false;
  const quotations = quotedSpans(text);
  const opening = literals[0]?.keys ?? [];
  return text.matchAll(/\s(?:and(?: then| also)?|then),?\s+(?=\p{L})/giu).some(({ 0: joint, index }) => {
    if (quotations.some(({ start, end }) => start < index && index < end)) return false;
    if (quotations[0]?.start === 0 && index <= quotations[0].end + 1) return true;
    const clause = text.slice(index + joint.length, index + 200);
    const keys = tokenize(clause).map(keyOf);
    if (opening.length > 0 && keys.length > opening.length && opening.every((key, at) => keys[at] === key)) return true;
    return /then/i.test(joint) && /^(?:delete|remove|create|rename|save|submit|tell me|show me)\b/i.test(clause);
  });
}

/** What no name goes on to: a correction, a condition, or more to do. */
const afterName =
  /^\p{Lu}\S*(?: \p{Lu}\S*){0,3}(?:, not \p{Lu}|,? (?:only )?(?:if|unless) (?:it|he|she|they|there)\b|\. Then |,? and (?:delete|remove) (?:\p{Lu}|it$|them$))/u;

/** Up to three words, each with a capital. */
export function isName(text: string): boolean {
  return /^\p{Lu}\S*(?: \p{Lu}\S*){0,2}$/u.test(text);
}

/** “10 because of damage” is no number, and two email addresses are not one. “10 Downing Street” may be a value. */
export function outrunsItsKind(text: string, example: string): boolean {
  if (isName(example)) return afterName.test(text.slice(0, 300));
  if (/^\S+@\S+$/.test(example)) return /^\S+@\S+ and \S/.test(text.slice(0, 300));
  if (!/^#?\d[\d.,]*$/.test(example)) return false;
  const [, pause, next = ''] = /^#?\d[\d.,]*?([,;]?) (\p{Ll}+) \S/u.exec(text) ?? [];
  return Boolean(pause) || connectingWords.has(next) || /^(?:because|but|if|unless|without)$/.test(next);
}

/** In “Tom, outcome No answer”, the message gives a value that the wording has no place for. */
export function namesOtherValue(text: string, example: string, unworded: Parameter[]): boolean {
  if (unworded.length === 0) return false;
  const names = unworded
    .flatMap(({ name, label }) => [...name.split('_'), ...wordsOf(label).slice(-1)])
    .filter((word) => !functionWords.has(word) && !wordsOf(example).includes(word));
  return text
    .matchAll(/(?:[,;]|\s(?:and|with))(?=\s(?:(?:the|an?|its) )?(\p{L}+):? \S)/giu)
    .some(([, word = '']) => names.includes(word.toLowerCase()));
}
