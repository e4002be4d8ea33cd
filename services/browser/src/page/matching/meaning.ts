import * as lexicon from './lexicon.ts';
import { wordsOf } from './words.ts';

/**
 * How a new caption stands to the taught one. `same`: in other words. `wider`: one says all that the other does, and
 * `extras`. `neutral`: it only goes ahead, as "Submit" does. `opposed`: it is known to mean something else.
 */
export interface Relation {
  likeness: 'same' | 'wider' | 'neutral' | 'unknown' | 'opposed';
  extras: string[];
}

function related(likeness: Relation['likeness'], extras: string[] = []): Relation {
  return { likeness, extras };
}

function singular(word: string): string {
  return word.length > 3 ? word.replace(/ies$/, 'y').replace(/(?<![su])s$/, '') : word;
}

/** Also for names in code, such as `billingCity`. */
export function spacedWords(text: string): string[] {
  return wordsOf(text.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2'));
}

class Senses {
  readonly #list: () => string[][];
  #index: Map<string, number[]> | undefined;

  constructor(list: () => string[][]) {
    this.#list = list;
  }

  /** Made on first use: this code loads in every document, and most never need it. */
  get #lines(): Map<string, number[]> {
    if (this.#index) return this.#index;
    const index = new Map<string, number[]>();
    for (const [line, phrases] of this.#list().entries()) {
      for (const phrase of phrases) index.set(phrase, [...(index.get(phrase) ?? []), line]);
    }
    return (this.#index = index);
  }

  has(term: string): boolean {
    return this.#lines.has(term);
  }

  agree(one: string, other: string): boolean {
    return one === other || (this.#lines.get(one) ?? []).some((line) => this.#lines.get(other)?.includes(line));
  }

  /** The words, with each phrase that is known here as one term. */
  termsIn(words: string[]): string[] {
    const terms: string[] = [];
    for (let at = 0; at < words.length;) {
      const length = [3, 2].find((each) => at + each <= words.length && this.has(words.slice(at, at + each).join(' ')));
      terms.push(words.slice(at, (at += length ?? 1)).join(' '));
    }
    return terms;
  }

  /** Those of `terms` that none of `others` agrees with. */
  unmatched(terms: string[], others: string[]): string[] {
    return terms.filter((term) => !others.some((other) => this.agree(term, other)));
  }

  /** Whether one side has a sense that the other lacks. */
  differ(...sides: [string[], string[]]): boolean {
    const [one = [], other = []] = sides.map((words) => this.termsIn(words).filter((term) => this.has(term)));
    return this.unmatched(one, other).length + this.unmatched(other, one).length > 0;
  }
}

const nouns = new Senses(() => lexicon.nouns);
const verbs = new Senses(() => [...lexicon.lightVerbs, ...lexicon.weightyVerbs]);
const weighty = new Senses(() => lexicon.weightyVerbs);
const turning = new Senses(() => lexicon.turningWords);
const others = new Senses(() => lexicon.otherWords);
const kin = new Senses(() =>
  lexicon.kindredNouns.map((line) => lexicon.nouns.filter((sense) => sense.some((each) => line.includes(each))).flat()),
);

function contrast(sets: string[][], one: string[], other: string[]): boolean {
  const membersIn = (set: string[], words: string[]): string[] =>
    set.filter((member) => member.split('/').some((name) => ` ${words.join(' ')} `.includes(` ${name} `)));
  return sets.some((set) => {
    const [ones, others] = [membersIn(set, one), membersIn(set, other)];
    return ones.some((member) => !others.includes(member)) && others.some((member) => !ones.includes(member));
  });
}

/** Another number, "Follow" against "Unfollow", or "Billing" against "Shipping". */
function areTurned(taught: string[], found: string[]): boolean {
  const changed = new Set(taught).symmetricDifference(new Set(found));
  const isNegated = (word: string): boolean =>
    ['un', 'in', 'de', 'dis', 'non'].some((prefix) => changed.has(prefix + word));
  return [...changed].some(isNegated) || contrast(lexicon.contrasts, taught.map(singular), found.map(singular));
}

function numbersIn(words: string[]): string {
  return words.filter((word) => /\d/.test(word)).join(' ');
}

function nounsIn(words: string[]): string[] {
  const terms = nouns.termsIn(words.filter((word) => word !== 'changes' && word !== 'details').map(singular));
  return terms.filter((term) => !lexicon.fillers.has(term));
}

/** Those of the terms that the text says neither itself nor in other words. */
export function unsaidIn(text: string, terms: string[]): string[] {
  const words = spacedWords(text);
  return nouns.unmatched(terms, [...nounsIn(words), ...words.map(singular)]);
}

/** "Surname" or "Shoe size:" is a form's label, where "Apples" is a record's name. */
export function namesAField(label: string): boolean {
  return /[:*?]$/.test(label) || nounsIn(spacedWords(label)).some((term) => nouns.has(term));
}

function compareNouns(taught: string[], found: string[]): { lost: string[]; gained: string[] } {
  const [before, after] = [nounsIn(taught), nounsIn(found)];
  return { lost: nouns.unmatched(before, after), gained: nouns.unmatched(after, before) };
}

/** For the labels of fields, options and columns, and for their names in code. */
export function relateLabels(taughtText: string, foundText: string): Relation {
  const [taught, found] = [spacedWords(taughtText), spacedWords(foundText)];
  const numbers = [numbersIn(taught), numbersIn(found)];
  if (numbers.every(Boolean) && numbers[0] !== numbers[1]) return related('opposed');
  const { lost, gained } = compareNouns(taught, found);
  const isSame = lost.length + gained.length === 0 && nounsIn(taught).length > 0;
  if (areTurned(taught, found) || (!isSame && others.differ(taught, found))) return related('opposed');
  if (isSame) return related('same');
  if (lost.length === 0 || gained.length === 0) {
    return nounsIn(taught).length > 0 && nounsIn(found).length > 0
      ? related('wider', [...lost, ...gained])
      : related('unknown');
  }
  const [before = [], after = []] = [lost, gained].map((terms) => terms.filter((term) => nouns.has(term)));
  const areKin = before.some((one) => after.some((other) => kin.agree(one, other)));
  return related(before.length > 0 && after.length > 0 && !areKin ? 'opposed' : 'unknown');
}

/** "Anything else?" and "Written by" ask for a thing without naming it. */
function isPrompt(label: string): boolean {
  return /\?|\b(?:you|us|me|we|what|who|how|which)\b|\b(?:by|to|on|at|for|in|as|with|about)\W*$/i.test(label);
}

/**
 * For labels that are not known to be opposed: whether the new one names something of which neither the taught label
 * nor the field's name in code has a word. That says little unless the taught thing's other names are known.
 */
export function namesAnotherThing(taughtText: string, foundText: string, codeName = ''): boolean {
  const [taught, found] = [spacedWords(taughtText), spacedWords(foundText)];
  const [before, after] = [[...nounsIn(taught), ...nounsIn(spacedWords(codeName))], nounsIn(found)];
  const areAkin = (one: string, other: string): boolean =>
    nouns.agree(one, other) || kin.agree(one, other) || one.slice(0, 4) === other.slice(0, 4);
  const isUnderstood = nounsIn(taught).some((term) => nouns.has(term)) || taught.at(-1) === found.at(-1);
  const isLinked = before.some((one) => after.some((other) => areAkin(one, other)));
  return isUnderstood && after.length > 0 && !isLinked && !isPrompt(foundText);
}

export function onlyOpensMenu(caption: string): boolean {
  const words = wordsOf(caption).filter((word) => word !== 'for');
  return words.every((word) => lexicon.menuWords.has(word)) && /more|action|option|menu/i.test(caption);
}

export function areOtherSections(taught: string, found: string): boolean {
  return contrast(lexicon.sectionContrasts, spacedWords(taught), spacedWords(found));
}

interface Command {
  /** The first verb of each clause: in "Save order" only the first word is one. */
  acts: string[];
  rest: string[];
}

function parseCommand(text: string): Command {
  const clauses = text.split(/[,&+/]|\b(?:and|then)\b/i).map((clause) => verbs.termsIn(spacedWords(clause)));
  const command: Command = { acts: [], rest: [] };
  for (const terms of clauses) {
    const first = terms.findIndex((term) => verbs.has(term));
    // "Confirm delete" and "Move to trash" do what their second verb says.
    const leads = /^(confirm|move)$/.test(terms[first] ?? '') && terms.findLastIndex((term) => weighty.has(term));
    const act = leads && leads > first ? leads : first;
    for (const [index, term] of terms.entries()) {
      if (index === act) command.acts.push(term);
      else if (index !== first && term !== 'yes') command.rest.push(...term.split(' '));
    }
  }
  return command;
}

/** The acts that a text names. */
export function actsIn(text: string): string[] {
  return parseCommand(text).acts;
}

export function isWeighty(act: string): boolean {
  return weighty.has(act);
}

/** Those of `acts` that are none of `others`, in any words. */
export function otherActs(acts: string[], others: string[]): string[] {
  return verbs.unmatched(acts, others);
}

function isNeutral({ acts, rest }: Command, text: string): boolean {
  return acts.length > 0
    ? acts.every((act) => lexicon.neutralVerbs.includes(act))
    : rest.length === 0 && wordsOf(text).includes('yes');
}

/** For the captions of buttons and links. */
export function relateCommands(taughtText: string, foundText: string): Relation {
  const [taughtWords, foundWords] = [wordsOf(taughtText), wordsOf(foundText)];
  const [taught, found] = [parseCommand(taughtText), parseCommand(foundText)];
  if (
    numbersIn(taughtWords) !== numbersIn(foundWords) ||
    areTurned(taughtWords, foundWords) ||
    turning.differ(taught.rest, found.rest)
  ) {
    return related('opposed');
  }
  const lostActs = otherActs(taught.acts, found.acts);
  const newActs = otherActs(found.acts, taught.acts);
  if (lostActs.length + newActs.length === 0) {
    const { lost, gained } = compareNouns(taught.rest, found.rest);
    const saysNothing = taught.acts.length === 0 && [taught, found].some(({ rest }) => nounsIn(rest).length === 0);
    if (saysNothing || (lost.length > 0 && gained.length > 0)) return related('unknown');
    return lost.length + gained.length === 0 ? related('same') : related('wider', [...lost, ...gained]);
  }
  // "My orders" may become "Order history", but "Cancel order" never "Order".
  const wasNoun = (act: string): boolean => taught.acts.length === 0 && taught.rest.map(singular).includes(act);
  const isSending = (act: string): boolean => act === 'send' || act === 'post';
  if (newActs.some((act) => isWeighty(act) && !wasNoun(act))) {
    return related(taught.acts.includes('submit') && newActs.every(isSending) ? 'neutral' : 'opposed');
  }
  if (isNeutral(found, foundText)) {
    // "OK" may answer for any act, but "Submit" only for one that sends a form off.
    const onlyAgrees = found.acts.every((act) => /^(ok|okay|confirm|proceed)$/.test(act));
    const isGraver = otherActs(lostActs.filter(isWeighty), ['send', 'buy', 'pay', 'checkout']).length > 0;
    return related(lostActs.some(isRetreat) || (isGraver && !onlyAgrees) ? 'opposed' : 'neutral');
  }
  if (found.acts.length === 0 || taught.acts.length === 0) return related('unknown');
  if (lostActs.some(isWeighty)) return related('opposed');
  const keeps = (acts: string[]): boolean => acts.every((act) => otherActs([act], keepingActs).length === 0);
  if (keeps(taught.acts) && keeps(found.acts)) return related('neutral');
  const staysLight = lostActs.length === 0 || newActs.length === 0 || isNeutral(taught, taughtText);
  return related(staysLight ? 'unknown' : 'opposed');
}

/** Any of these may stand on the button that keeps what a form holds. */
const keepingActs = ['save', 'add', 'log', 'book', 'request', 'register', 'next'];

/** It leaves the form unsent. */
export function isRetreat(act: string): boolean {
  return otherActs([act], ['cancel', 'back', 'reset', 'discard', 'reject', 'close', 'skip', 'preview']).length === 0;
}
