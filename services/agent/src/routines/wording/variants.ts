/** Other forms of a wording, in which a message still plainly means its routine. */
import type { Parameter, Template } from '@watch-and-learn/contracts';
import { connectingWords, functionWords, isPlural, pluralOf, singularOf } from './english.ts';
import { parametersIn } from './template.ts';
import { tokenize, wordsOf } from './tokens.ts';

export interface Variant {
  wording: Template;
  /** The list parameter that it speaks of in the singular. */
  singular?: string;
}

const mostVariants = 16;

function textAt(wording: Template, index: number): string {
  const part = wording[index];
  return typeof part === 'string' ? part : '';
}

function slotPlaces(wording: Template): number[] {
  return wording.flatMap((part, index) => (typeof part === 'string' ? [] : [index]));
}

/** “Add the tag x” for “Add the tags {tags}”, and “Tick the x box” for “Tick the {options} boxes”. */
function inSingular(wording: Template, index: number): Template[] {
  return [index - 1, index + 1].flatMap((beside) => {
    const text = textAt(wording, beside);
    const words = tokenize(text).filter(({ kind }) => kind === 'word');
    const noun = (beside < index ? words.slice(-2) : words.slice(0, 1)).findLast(({ key }) => isPlural(key));
    return noun ? [wording.with(beside, text.slice(0, noun.start) + singularOf(noun.key) + text.slice(noun.end))] : [];
  });
}

/** “Order 1 pizza” and “Order 3 pizzas”. */
function inOtherNumber(wording: Template, index: number): Template[] {
  const text = textAt(wording, index + 1);
  const [noun] = /(?<=^ )[a-z]+/i.exec(text) ?? [];
  if (!noun || connectingWords.has(noun)) return [];
  const other = isPlural(noun) ? singularOf(noun) : pluralOf(noun);
  return [wording.with(index + 1, text.replace(noun, other))];
}

function variantsAt({ wording, singular }: Variant, index: number, parameters: Parameter[]): Variant[] {
  const [slotted] = parametersIn(wording.slice(index, index + 1));
  const { name, kind, example = '' } = parameters.find((each) => each.name === slotted) ?? {};
  if (kind === 'list') return inSingular(wording, index).map((each) => ({ wording: each, singular: name }));
  if (!kind && /^\d+$/.test(example)) return inOtherNumber(wording, index).map((each) => ({ wording: each, singular }));
  // Nobody says “on tomorrow”.
  const before = textAt(wording, index - 1);
  const bare = before.replace(/ (?:on the|on|the) $/i, ' ');
  return kind === 'date' && bare !== before ? [{ wording: wording.with(index - 1, bare), singular }] : [];
}

export function variantsOf(wording: Template, parameters: Parameter[]): Variant[] {
  return slotPlaces(wording).reduce<Variant[]>(
    (variants, index) =>
      [...variants, ...variants.flatMap((each) => variantsAt(each, index, parameters))].slice(0, mostVariants),
    [{ wording }],
  );
}

/** Where in a fixed text each clause may begin. */
function clauseStarts(text: string): number[] {
  const starts = tokenize(text).filter(({ key, kind }) => kind === 'pause' || connectingWords.has(key));
  return starts.map(({ start }) => start);
}

/** What every shortening keeps of a wording's opening text. */
export function firstClauseOf(text: string): string {
  return text.slice(0, clauseStarts(text)[0]);
}

/** How often it goes on to something more to do, as in “and refund”, and not only to another value. */
function furtherActions(wording: Template, names: string[]): number {
  const words = wording.flatMap((part) => (typeof part === 'string' ? wordsOf(part) : ''));
  return words.filter((word, index) => {
    const next = words[index + 1];
    return /^(?:and|then)$/.test(word) && next && !functionWords.has(next) && !names.includes(next);
  }).length;
}

/**
 * The wording with one value's clause left out, or with all from some value on: “Create a note titled {title}”.
 * A message that leaves out something to do asks for less than the routine does, so that stays.
 */
export function shortenings(wording: Template): Template[] {
  const names = parametersIn(wording).flatMap((name) => name.split('_'));
  return withoutClauses(wording).filter((each) => furtherActions(each, names) === furtherActions(wording, names));
}

function withoutClauses(wording: Template): Template[] {
  return slotPlaces(wording).flatMap((index, order, places) => {
    const [before, after] = [textAt(wording, index - 1), textAt(wording, index + 1)];
    const head = wording.slice(0, before ? index - 1 : index);
    const rest = wording.slice(after ? index + 2 : index + 1);
    const starts = clauseStarts(before);
    const openings = [before, ...starts.map((start) => before.slice(0, start))];
    const endings = [after, ...clauseStarts(after).map((start) => ` ${after.slice(start)}`)];
    const closing = order < places.length - 1 ? textAt(wording, wording.length - 1) : '';
    return openings.flatMap((opening) => [
      ...endings.map((ending): Template => [...head, opening + ending, ...rest]),
      ...(opening === before ? [] : [...new Set(['', closing])].map((end): Template => [...head, opening + end])),
    ]);
  });
}
