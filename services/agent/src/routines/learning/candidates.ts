/** Texts on the page that may have picked a target, each with a rule for when the description means it so. */
import { unescape } from 'node:querystring';
import type { Action, Step, Target } from '@watch-and-learn/contracts';
import { findDates, type WrittenDate } from '../wording/dates.ts';
import { actionVerbs, connectingWords, functionWords, wordSet } from '../wording/english.ts';
import { fold, wordsOf } from '../wording/tokens.ts';
import type { Mention } from './description.ts';
import { captionFields, targetsOf } from './paths.ts';
import { findInUrl, findPhrase } from './phrases.ts';
import { articles, captionDetail } from './values.ts';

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
const prepositions = wordSet('to as in into onto from under by with for on');
const placeWords = wordSet('above below before after under onto beside');

export interface Candidate {
  text: string;
  path: string;
  noun: string;
  /** What the page calls it, such as a column's header. */
  label?: string;
  /** The same for things that may be named together in a list. */
  sort?: string;
  /** A name in the description may be only part of the text, as in “Delete Ann”. */
  mayHoldName?: boolean;
  /** The text without what every one of its like says. */
  core?: string[];
  /** Those that it is part of, if not those in its text. */
  dates?: WrittenDate[];
  isMeant(mention: Mention & { isDate?: boolean }): boolean;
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
  const isSetTo = before[0] === 'to' && /^(?:the|set|change)$/.test(before[2] ?? '');
  const index = isSetTo || namingWords.has(before[0] ?? '') ? 1 : 0;
  const word = before[index] ?? '';
  const isVerb = actionVerbs.has(word) && /^(?:and|then)$/.test(before[index + 1] ?? '');
  if (index + 1 < before.length && isNoun(word) && !isVerb && !placeWords.has(word)) return word;
  return before[0] === 'the' && isNoun(after) ? after : undefined;
}

/** For each step, the texts that may have picked its targets, or the parts of its address. */
export function candidatesOf(steps: Step[]): Candidate[][] {
  const lastTyping = steps.findLastIndex(({ action }) => action.type === 'type');
  return steps.map((step, index) =>
    step.action.type === 'navigate'
      ? urlParts(step.action.url, index === 0)
      : targetsOf(step).flatMap(([root, target]) => targetTexts(step.action, root, target, index < lastTyping)),
  );
}

function rowCells(root: string, target: Target, caption: string | undefined): Candidate[] {
  const { row, position } = target;
  // A form laid out as a table has rows too, but nobody chooses among them.
  if (!row || (row.identity === undefined && (position?.count ?? 1) === 1)) return [];
  return row.texts.map((text, index): Candidate => {
    const isIdentity = text === row.identity;
    const isOwnCaption = text === caption;
    return {
      text,
      path: `${root}.row.texts.${index}`,
      noun: /^\d\d?:\d\d$/.test(text) ? 'time' : 'name',
      label: row.columns?.[index],
      sort: isIdentity && !isCommandCaption(text) ? 'row' : undefined,
      mayHoldName: isIdentity,
      isMeant: (mention): boolean => {
        const [before] = mention.before;
        // “Paid today” does not pick the row that happens to be dated today.
        if (mention.isDate) return isIdentity || /\d/.test(mention.text);
        if (mention.quoted) return true;
        if (isCommandCaption(text))
          return isIdentity && !isOwnCaption && before !== undefined && looksLikeName(mention);
        if (before === undefined) return isIdentity && !isOwnCaption && !actionVerbs.has(fold(mention.text));
        if (looksLikeName(mention)) return true;
        // In “the member Bob”, it only says what Bob is; and what other rows say too picks none of them.
        const leadsToName = row.texts.some((other) => other !== text && wordsOf(other)[0] === mention.after);
        const isShared = row.samples?.some((texts) => texts.includes(text));
        if (
          !isIdentity &&
          (isShared || (leadsToName && (articles.has(before) || mention.before.length === 1) && !text.includes(' ')))
        )
          return false;
        // The page's own capitals show a name that the description has in lower case.
        const isName = /^\p{Lu}/u.test(text) && !isOwnCaption && !actionVerbs.has(fold(text)) && before !== 'please';
        return (isIdentity || (isName && before !== 'as')) && !indefinite.has(before);
      },
    };
  });
}

/** In a grid whose columns hold the same control, a header picks the cell as the row's name does. */
function columnName(root: string, { row }: Target): Candidate[] {
  const text = /^column (.+)/.exec(row?.cell ?? '')?.[1];
  if (!text || !row?.marks?.includes(row.cell ?? '') || isCommandCaption(text)) return [];
  const isDay = /^(?:mon|tues|wednes|thurs|fri|satur|sun)day$/.test(text);
  // “Set the price of …” says what the task is.
  const isMeant = (mention: Mention): boolean =>
    mention.before.length > 0 && (isDay || mention.quoted || (looksLikeName(mention) && mention.before[0] !== 'the'));
  return [{ text, path: `${root}.row.cell`, noun: 'column', label: isDay ? 'Day' : 'Column', isMeant }];
}

/** Among its like and in no row, a control is told by the heading above it, or by its tooltip. */
function sectionNames(root: string, { row, position, neighbours, attributes }: Target, caption: string): Candidate[] {
  if (row?.identity || (position?.count ?? 1) === 1) return [];
  const isMeant = (mention: Mention): boolean =>
    mention.before.length > 0 && (mention.quoted || looksLikeName(mention));
  return Object.entries({ 'neighbours.heading': neighbours?.heading, 'attributes.title': attributes.title }).flatMap(
    ([path, text]) => (text && text !== caption ? { text, path: `${root}.${path}`, noun: 'section', isMeant } : []),
  );
}

function targetTexts(action: Action, root: string, target: Target, leadsToForm: boolean): Candidate[] {
  if (action.type === 'press' || target.turns) return [];
  const field = captionFields.find((each) => target[each]);
  const text = (field && target[field]) ?? '';
  // What a menu's title holds is its submenu, which shows only once it is pointed at.
  const isMenuTitle = action.type === 'hover' && field && (target.position?.count ?? 1) === 1;
  const columns = action.type === 'read' ? [] : columnName(root, target);
  const cells = isMenuTitle ? [] : [...rowCells(root, target, text), ...columns];
  const headings = sectionNames(root, target, text);
  if (!field) return [...cells, ...headings];

  const caption = { text, path: `${root}.${field}`, mayHoldName: true };
  if (['type', 'select', 'upload'].includes(action.type)) {
    // “Quantity of Apples” is one field among its like; “Title” is not.
    const isMeant = (mention: Mention): boolean =>
      /\b(?:for|of) $/i.test(text.slice(0, findPhrase(text, mention.text)[0]?.start)) && looksLikeName(mention);
    return [...cells, ...headings, ...(field === 'text' ? [] : [{ ...caption, noun: 'item', isMeant }])];
  }
  const isTick = action.type === 'check';
  const isChoice = isTick || action.type === 'drag' || !['button', 'link', 'textbox'].includes(target.role ?? '');
  const core = text.replace(/^(?:select|toggle|choose) /i, '').replace(captionDetail, '');
  return [
    ...cells,
    ...headings,
    {
      ...caption,
      noun:
        isTick || target.role === 'button'
          ? 'option'
          : root === 'action.destination'
            ? 'destination'
            : (target.role ?? 'item'),
      sort: isTick || !isCommandCaption(text) ? `${action.type} ${target.role}` : undefined,
      core: isChoice || target.role === 'link' ? [core] : [],
      isMeant: (mention) => isCaptionMeant(mention, text, target, isChoice, leadsToForm),
    },
  ];
}

/** “Create a note” repeats the captions Create and Note without choosing them from among others. */
function isCaptionMeant(
  mention: Mention & { isDate?: boolean },
  caption: string,
  { role }: Target,
  isChoice: boolean,
  leadsToForm: boolean,
): boolean {
  const [before, earlier] = mention.before;
  if (role === 'textbox') return false;
  if (mention.isDate) return true;
  if (before === undefined) return false;
  // In “… and deploy”, it is the next thing to do.
  if (/^(?:and|then)$/.test(before) && role !== 'checkbox' && !mention.quoted && !looksLikeName(mention)) return false;
  const isPressed = pressingWords.has(before) || (before === 'the' && pressingWords.has(earlier ?? ''));
  const followsPreposition = prepositions.has(before) && earlier !== 'go';
  if (isCommandCaption(mention.text)) {
    // Done, Open and Archive are also states and places.
    if (isPressed || !/\p{L}/u.test(mention.text)) return false;
    if (role === 'checkbox') return looksLikeName(mention) && mention.text === caption && !caption.includes(' ');
    return (
      followsPreposition &&
      mention.text.length === caption.length &&
      (isChoice || mention.quoted || (role === 'link' && looksLikeName(mention)))
    );
  }
  if (mention.quoted || namingWords.has(before)) return true;
  // “New note” and “Accept the terms” are things to do; “New York” is a name.
  const [first = '', ...rest] = mention.text.split(/\s+/);
  if (isCommandCaption(first) && rest.some((word) => /^\p{Ll}/u.test(word)) && !followsPreposition) return false;
  if (role === 'checkbox' || role === 'switch') return true;
  // “A large pizza” says which; “a note titled …” only what.
  const { after = 'a' } = mention;
  const qualifies =
    articles.has(before) && /^\p{L}+$/u.test(after) && !connectingWords.has(after) && !functionWords.has(after);
  if (indefinite.has(before))
    return (qualifies || (isChoice && looksLikeName(mention))) && fold(mention.text) === fold(caption);
  if (role === 'button') {
    if (isPressed || isCommandCaption(first) || actionVerbs.has(fold(first))) return false;
    return (
      looksLikeName(mention) ||
      (fold(mention.text) === fold(caption) &&
        (followsPreposition || qualifies || (before !== 'the' && !functionWords.has(before) && before !== 'please')))
    );
  }
  if (looksLikeName(mention) || (isChoice && !articles.has(before))) return true;
  if (before === 'the') return nounBeside(mention) !== undefined || !leadsToForm;
  // A site's own sections have capitals, and what its users named may not.
  return !articles.has(before) && (!leadsToForm || mention.text === caption || before === 'under');
}

function urlParts(address: string, isStart: boolean): Candidate[] {
  const url = URL.parse(address);
  if (!url) return [];
  const segments = `${url.pathname}/${url.hash.slice(1)}`
    .split('/')
    .filter(Boolean)
    .map((part) => unescape(part));
  const parts = [...segments.map((text) => ['', text] as const), ...url.searchParams];
  const dates = findDates(unescape(url.pathname + url.search + url.hash));
  return parts.map(([key, text]): Candidate => ({
    text,
    path: 'action.url',
    noun: key || 'page',
    dates,
    core: [text.replace(/[-_]/g, ' '), text.replace(/\.\w{2,4}$/, '')],
    isMeant: (mention): boolean => {
      if (mention.isDate) return true;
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
