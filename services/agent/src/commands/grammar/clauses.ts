import { wordSet } from '../../routines/wording/english.ts';
import { quotedSpans, type Span } from '../../routines/wording/tokens.ts';

/** Stands in for each quoted character, so that no rule sees a word or a separator there. */
export const quotation = '\uE000';

const separator = /(?:\s*(?:[,;.](?=\s)|\n|(?<=\s)(?:and|then|after that|finally)(?=[\s,])))+\s*/gi;

const commandOpening =
  /^(?:(?:go|navigate|open|visit|browse|load|click|double[- ]?click|right[- ]?click|tap|press|hit|hover|type|enter|input|fill|write|put|set|clear|select|choose|pick|tick|untick|check|uncheck|scroll|search|look up) \S|(?:reload|refresh|enter)\b|(?:accept|confirm|dismiss|cancel) the (?:alert|dialog))/i;

/** After filling a form, these words mean its button. */
export const formEnding = '(?<button>log ?in|sign ?in|submit)(?: it| the form)?';

/** Verbs that ask for more than a command can do. */
const otherVerbs = wordSet(`
  add answer book buy call cancel close compare confirm copy count create delete describe do don download edit email
  explain export fetch find follow get give ignore install keep leave let like list log login make order paste pay play post print read
  register remove rename reply report reserve save see send share show sign skip sort filter submit subscribe summarise
  summarize take tell translate try update upload wait watch write what which who how if when unless
`);
const objectOpenings = wordSet('the a an it them me my its their this that these those all each every some one');

/** One part of a message between separators such as “and”. */
interface Clause extends Span {
  /** The separator before it. */
  joint: string;
}

/** The text with its quotations blanked out, at the same offsets. */
export function maskQuotations(text: string): string {
  let masked = '';
  for (const { start, end } of quotedSpans(text))
    masked += text.slice(masked.length, start) + quotation.repeat(end - start);
  // Any other space is kept as a plain one, so that rules need know only that.
  return (masked + text.slice(masked.length)).replace(/[^\S\n]/g, ' ');
}

export function isQuoted(masked: string): boolean {
  return masked.startsWith(quotation);
}

export function holdsQuotation(masked: string): boolean {
  return masked.includes(quotation);
}

export function splitClauses(masked: string): Clause[] {
  const clauses: Clause[] = [];
  let [start, joint] = [0, ''];
  for (const { 0: text, index } of masked.matchAll(separator)) {
    clauses.push({ start, end: index, joint });
    [start, joint] = [index + text.length, text];
  }
  return [...clauses, { start, end: masked.length, joint }];
}

export function opensCommand(clause: string): boolean {
  return commandOpening.test(clause) || endsForm(clause);
}

export function endsForm(clause: string): boolean {
  return new RegExp(`^${formEnding}$`, 'i').test(clause);
}

/** Tells “… and book the cheapest” from “… and pepper”. */
export function soundsLikeRequest(clause: string, joint: string): boolean {
  const [first = '', second = ''] = clause.toLowerCase().match(/\p{L}+/gu) ?? [];
  return (
    /then|after that|finally/i.test(joint) ||
    otherVerbs.has(first) ||
    (objectOpenings.has(second) && !objectOpenings.has(first))
  );
}

/** “Search is broken” and “Click doesn't work” tell, and ask for nothing. */
export function isRemark(clause: string): boolean {
  return /^\S+ (?:(?:results?|box|bar|button|field|page) )?(?:is|are|was|were|has|does|did|looks?|seems?|failed|won['’]t|(?:is|are|was|has|does|do|did)n['’]?t)(?: |$)/.test(
    clause,
  );
}
