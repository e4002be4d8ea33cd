import type { Parameter, Step, Target } from '@watch-and-learn/contracts';
import { dayOf, wholeDate } from '../wording/dates.ts';
import { functionWords, numberWords, wordSet } from '../wording/english.ts';
import { readList } from '../wording/lists.ts';
import type { TemplateSlot } from '../wording/template.ts';
import { fold, type Span, wordsOf } from '../wording/tokens.ts';
import type { Description, Mention } from './description.ts';
import { fieldNames } from './names.ts';
import { captionFields } from './paths.ts';
import { findPhrase } from './phrases.ts';

/** Something in the demonstration that could have been otherwise. */
export interface Value extends Pick<Parameter, 'kind' | 'dateOrder' | 'multiple'> {
  example: string;
  label: string;
  /** What its parameter might be named, best first. */
  hints: string[];
  origins: Origin[];
  mentions: Mention[];
}

/**
 * Where a value was `entered`, or where it `picked` a target or an address. A target that it has `chosen`, such as a
 * calendar's day, is told by that one path, whatever else it says.
 */
export interface Origin extends Omit<TemplateSlot, 'parameter'> {
  step: number;
  path: string;
  how: 'entered' | 'picked' | 'chosen';
  /** If it is only part of the text there. */
  span?: Span;
}

/** A price, a count or a remark after a name, as in “Olives (+£1)”. */
export const captionDetail = /\s*(?:\(.*\)|\s[-–—·|]\s.*|\s\+?\p{Sc}.*)$/u;

export const articles = wordSet('a an the new another my');

/** Everything typed or chosen, one value for each place. */
export function enteredValues(steps: Step[]): Value[] {
  return steps.flatMap(({ action }, step): Value[] => {
    const entered = (example: string, path: string, names: Pick<Value, 'label' | 'hints'>): Value[] =>
      example.trim() ? [{ example, ...names, origins: [{ step, path, how: 'entered' }], mentions: [] }] : [];
    switch (action.type) {
      case 'type':
        return action.secret ? [] : entered(action.value, 'action.value', fieldNames(action.target, ''));
      case 'select':
        return action.values.flatMap((value, index) =>
          entered(value, `action.values.${index}`, fieldNames(action.target, 'Option')),
        );
      case 'dialog':
        return entered(action.value ?? '', 'action.value', {
          label: action.message ?? 'Answer',
          hints: [action.message ?? ''],
        });
      case 'check':
      case 'click':
        return chosenOption(action.target, step);
      default:
        return [];
    }
  });
}

/**
 * The same text entered twice is one value, unless the description names it once for each place
 * (“2 adults and 2 children”), or it is so common that the likeness may be chance.
 */
export function mergeRepeats(values: Value[], description: Description): Value[] {
  return [...Map.groupBy(values, ({ kind, example }) => `${kind} ${example}`).values()].flatMap((group) => {
    const one = merge(group);
    const fields = [...Map.groupBy(group, ({ label }) => fold(label)).values()].map(merge);
    return isCommonplace(one.example) || mentionsOf(one, description).length === fields.length ? fields : [one];
  });
}

/** Where the description may hold the value, however it spells it. */
export function mentionsOf(
  { kind, example, dateOrder, multiple }: Pick<Value, 'kind' | 'example' | 'dateOrder' | 'multiple'>,
  description: Description,
): Mention[] {
  if (kind === 'list' || multiple) return description.listMentions(readList(example) ?? []);
  if (kind !== 'date') {
    const mentions = description.mentions(example);
    const count = mentions.length === 0 && /^\d+$/.test(example) && numberWords[Number(example)];
    // “Two pizzas” counts something, and “the red one” does not.
    return count ? description.mentions(count).filter(({ after = 'a' }) => !functionWords.has(after)) : mentions;
  }
  if (dateOrder !== 'unknown') return description.dateMentions(example);
  const [day = example] =
    wholeDate(example)?.readings.flatMap((each) => dayOf(each, description.years()[0] ?? 0) ?? []) ?? [];
  return description.dateMentions(day);
}

/** Small numbers, initials, yes, no and “the”: a page shows these for many reasons. */
export function isCommonplace(example: string): boolean {
  return (
    functionWords.has(fold(example.trim())) ||
    /^(?:[a-z]{1,2}|\d{1,3}|yes|none|other|true|false)$/i.test(example.trim())
  );
}

/** The mentions that stand for the value, and not for a word that happens to be spelled the same. */
export function bestMentions(value: Value, mentions: Mention[], rivals: Value[]): Mention[] {
  const score = (mention: Mention): number =>
    Number(mention.quoted) * 8 +
    Number(mention.before.length > 0) * 4 +
    Number(mention.text === value.example) * 2 +
    Number(!articles.has(mention.before[0] ?? ''));
  const own = mentions.filter((mention) =>
    rivals.every((rival) => nearness(rival, mention) <= nearness(value, mention)),
  );
  const best = Math.max(...own.map(score));
  const chosen = own.filter((mention) => score(mention) === best);
  if (rivals.length === 0 && !isCommonplace(value.example)) return chosen;
  // Such a word comes first as grammar, and only later as a value.
  if (rivals.length === 0 && functionWords.has(value.example)) chosen.reverse();
  return chosen.toSorted((a, b) => nearness(value, b) - nearness(value, a)).slice(0, 1);
}

/** Whether `typed` only served to find `picked`, as “Lon” finds the suggestion “London”. */
export function servedToFind(typed: Value, picked: Value): boolean {
  const [from, to] = [typed.origins.findLast(({ how }) => how === 'entered'), picked.origins[0]];
  if (from?.path !== 'action.value' || to?.how !== 'picked' || to.step <= from.step || to.step > from.step + 2)
    return false;
  return fold(picked.example).startsWith(fold(typed.example)) || findPhrase(picked.example, typed.example).length > 0;
}

function chosenOption(target: Target, step: number): Value[] {
  const field = captionFields.find((each) => target[each]);
  if (!field || target.date || !['radio', 'option', 'menuitemradio'].includes(target.role ?? '')) return [];
  // A library numbers the groups that it names itself.
  const group = /\d/.test(target.attributes.name ?? '') ? undefined : target.attributes.name;
  const origins: Origin[] = [{ step, path: `action.target.${field}`, how: 'picked' }];
  return [{ example: target[field] ?? '', label: group ?? '', hints: [group ?? ''], origins, mentions: [] }];
}

function merge(group: Value[]): Value {
  return { ...(group[0] as Value), origins: group.flatMap((value) => value.origins) };
}

/** How closely a word of the value's label stands to the mention. */
function nearness({ label }: Value, { before, after }: Mention): number {
  const stem = (word = ''): string => word.replace(/s$|(?<=e)d$/, '');
  const labelWords = wordsOf(label).map((word) => stem(word));
  return (
    [before[1], after, before[0]].findLastIndex((word) => word !== undefined && labelWords.includes(stem(word))) + 1
  );
}
