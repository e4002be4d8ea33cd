import { unescape } from 'node:querystring';
import type { Action, Step, Target } from '@watch-and-learn/contracts';
import { functionWords, wordSet } from '../wording/english.ts';
import { wordsOf } from '../wording/tokens.ts';
import type { Description, Mention } from './description.ts';
import { findInUrl, findPhrase } from './phrases.ts';
import { articles, type Value } from './values.ts';

/** What controls say they do, as against the things they do it to. */
const commandWords = wordSet(`
  accept add agree apply approve archive back buy cancel checkout clear close confirm continue copy create delete
  details done download edit export finish go home import in log login logout me more new next now ok open out pay
  post previous print publish register reject remember remove reply reset save search send share show sign start
  submit subscribe up update upload view yes no
`);
const namingWords = wordSet('named called titled labelled labeled tagged');
/** These lead to a kind of thing, not to a particular one. */
const indefinite = wordSet('a an new another');
const pressingWords = wordSet('click press hit tap');

interface Candidate {
  text: string;
  path: string;
  noun: string;
  /** What the page calls it, such as a column's header. */
  label?: string;
  isMeant(mention: Mention): boolean;
}

/** Words of the description that picked a target or are part of an address. */
export function pickedValues(steps: Step[], description: Description): Value[] {
  const lastTyping = steps.findLastIndex(({ action }) => action.type === 'type');
  const marked = description.markedPhrases();
  return steps.flatMap(({ action }, step) => {
    const candidates =
      action.type === 'navigate' ? urlParts(action.url, step === 0) : targetTexts(action, step < lastTyping);
    return candidates.flatMap((candidate): Value[] => {
      const { text, path, noun, label } = candidate;
      const whole = description.mentions(text).some((mention) => candidate.isMeant(mention));
      const examples = whole ? [text] : marked.filter((phrase) => findPhrase(text, phrase).length > 0);
      return examples.flatMap((example): Value[] => {
        const mentions = description.mentions(example).filter((mention) => candidate.isMeant(mention));
        const [first] = mentions;
        if (!first) return [];
        const called = label || nounBeside(first) || noun;
        return [{ example, label: called, hints: [called, noun], origins: [{ step, path, how: 'picked' }], mentions }];
      });
    });
  });
}

export function isCommandCaption(text: string): boolean {
  const words = wordsOf(text);
  // One sign, such as × or +, is a control's; more may be a value.
  if (words.length === 0) return text.trim().length <= 1;
  return words.every((word) => commandWords.has(word) || functionWords.has(word));
}

/** The word that says what kind of thing is meant, as in “the user Ann” or “the Billing page”. */
export function nounBeside({ before, after }: Mention): string | undefined {
  const isNoun = (word = 'a'): boolean => /^\p{L}+$/u.test(word) && !functionWords.has(word) && !commandWords.has(word);
  const index = namingWords.has(before[0] ?? '') ? 1 : 0;
  if (index + 1 < before.length && isNoun(before[index])) return before[index];
  return before[0] === 'the' && isNoun(after) ? after : undefined;
}

function targetTexts(action: Action, leadsToForm: boolean): Candidate[] {
  if (!('target' in action) || !action.target || action.type === 'press') return [];
  const { target } = action;
  // A form laid out as a table has rows too, but nobody chooses among them.
  const isOneOfMany = target.row?.identity !== undefined || (target.position?.count ?? 1) > 1;
  const cells = (target.row?.texts ?? []).map((text, index): Candidate => ({
    text,
    path: `action.target.row.texts.${index}`,
    noun: 'row',
    label: target.row?.columns?.[index],
    isMeant: (mention): boolean => {
      if (!isOneOfMany) return false;
      if (mention.quoted) return true;
      if (isCommandCaption(text) || mention.before.length === 0) return false;
      return looksLikeName(mention) || (text === target.row?.identity && !indefinite.has(mention.before[0] ?? ''));
    },
  }));
  if (action.type === 'type' || action.type === 'select') return cells;
  const field = (['name', 'label', 'text'] as const).find((each) => target[each]);
  if (!field) return cells;
  const noun = action.type === 'check' ? 'option' : (target.role ?? 'item');
  const isMeant = (mention: Mention): boolean => isCaptionMeant(mention, target, leadsToForm);
  return [...cells, { text: target[field] ?? '', path: `action.target.${field}`, noun, isMeant }];
}

/** “Create a note” repeats the captions Create and Note without choosing them from among others. */
function isCaptionMeant(mention: Mention, target: Target, leadsToForm: boolean): boolean {
  const [before] = mention.before;
  if (before === undefined || isCommandCaption(mention.text) || target.role === 'textbox') return false;
  if (mention.quoted || namingWords.has(before)) return true;
  // “New note” and “Accept the terms” are things to do; “New York” is a name.
  const [first = '', ...rest] = mention.text.split(/\s+/);
  if (isCommandCaption(first) && rest.some((word) => /^\p{Ll}/u.test(word))) return false;
  if (target.role === 'checkbox' || target.role === 'switch') return true;
  if (target.role === 'button') return looksLikeName(mention) && !isCommandCaption(first) && !pressingWords.has(before);
  if (looksLikeName(mention)) return !indefinite.has(before);
  if (before === 'the') return nounBeside(mention) !== undefined || !leadsToForm;
  return !articles.has(before) && !leadsToForm;
}

function urlParts(address: string, isStart: boolean): Candidate[] {
  const url = URL.parse(address);
  if (!url) return [];
  const segments = `${url.pathname}/${url.hash.slice(1)}`
    .split('/')
    .filter(Boolean)
    .map((part) => unescape(part));
  const parts = [...segments.map((text) => ['', text] as const), ...url.searchParams];
  return parts.map(([key, text]) => ({
    text,
    path: 'action.url',
    noun: key || 'page',
    isMeant: (mention): boolean => {
      if (mention.before.length === 0 || isCommandCaption(text) || findInUrl(address, mention.text).length === 0)
        return false;
      if (mention.quoted || (looksLikeName(mention) && text.includes(mention.text))) return true;
      // Where teaching began says little about the task; an address that the person typed says more.
      const telling = key !== '' || (!isStart && text === segments.at(-1));
      return telling && !indefinite.has(mention.before[0] ?? '');
    },
  }));
}

function looksLikeName({ text }: Mention): boolean {
  return /^[\p{Lu}\p{Lo}]|[\d@]/u.test(text);
}
