/** Whether the person has asked for a risky action themselves. Only their own messages can say so. */
import type { Risk } from '@watch-and-learn/contracts';
import { findPhrase } from '../../routines/learning/phrases.ts';
import { actionVerbs, functionWords, wordSet, withoutPoliteOpening } from '../../routines/wording/english.ts';
import { quotedSpans } from '../../routines/wording/tokens.ts';
import { clausesOf, looksUp, ordersIn } from './clauses.ts';
import type { Finding } from './on-page.ts';
import { risksCalledFor, riskSpokenOf } from './words.ts';

export interface Deed extends Finding {
  /** What it would be done to, such as a row's name. The person must have named one of these, if there are any. */
  subjects: string[];
  /** What the page calls it. */
  caption: string;
}

const negation = /\b(?:not|never|nothing|no (?:need|longer)|without|dont)\b|n['’]t\b/i;
const otherNegation =
  /(?<!\p{L})(?:nichts?|kein\p{L}*|pas|rien|non|não|nada|niet|nie|не|no (?:borr|elimin|env|pag|compr)\p{L}*)(?!\p{L})|不|别|ない/iu;
const question =
  /^(?:how|what|why|when|where|which|who|should|shall|is|are|did|does|do (?:i|you|they)|(?:can|could|may) (?:i|one|we)|wie|comment|cómo)\b/i;
const writing =
  /^(?:e-?mail|mail|message|text|(?:tell|answer)(?= (?!(?:me|us)\b))|reply|respond|write to|forward|share|comment|submit|contact|notify)\b/i;
const paying = /^(?:check ?out\b(?! \w)|complete (?:the )?checkout|reserve)\b/i;
const making = wordSet('make write fill file register sign log enter update edit set rename upload request');
/** Words that pick rows without naming them. */
const picking =
  /\b(?:all|every\w*|each|both|first|second|third|last|latest|newest|oldest|top|cheapest|duplicates?|(?:it|them|this|that|these|those)(?: ones?)?\W*$)/i;
const sweeping = /\b(?:all|every\w*|account)\b/i;

/** A quotation is text to type or a name, unless it is the caption to click. */
function withoutQuotations(message: string): string {
  return quotedSpans(message).reduceRight((text, { start, end }) => {
    const isCaption = /\b(?:click|press|tap|hit)(?: on)?(?: the)? $/i.test(text.slice(0, start));
    return text.slice(0, start) + (isCaption ? text.slice(start + 1, end - 1) : '…') + text.slice(end);
  }, message);
}

interface Request {
  asks: Risk[];
  forbids: Risk[];
  makes: boolean;
  looks: boolean;
}

function askedIn(clause: string): Risk[] {
  const also: Risk[] = writing.test(clause) ? ['send'] : paying.test(clause) ? ['pay'] : [];
  return [...risksCalledFor(clause), ...also];
}

function readMessage(message: string): Request {
  const request: Request = { asks: [], forbids: [], makes: false, looks: false };
  for (const sentence of withoutQuotations(message).split(/[.!?;]\s+|\n|\bbut\b/i)) {
    if (question.test(withoutPoliteOpening(sentence)) || otherNegation.test(sentence)) continue;
    // “Never buy, send or delete” forbids all three, and “Delete what I do not need” forbids nothing.
    const denial = negation.exec(sentence)?.index ?? sentence.length;
    const [asked, denied] = [ordersIn(sentence.slice(0, denial)), clausesOf(sentence.slice(denial))];
    request.asks.push(...asked.flatMap(askedIn));
    request.forbids.push(...denied.flatMap((clause) => riskSpokenOf(clause) ?? []));
    const verbs = asked.map((clause) => clause.toLowerCase().split(' ')[0] ?? '');
    request.makes ||= verbs.some((verb) => actionVerbs.has(verb) || making.has(verb));
    request.looks ||= asked.some(looksUp);
  }
  return request;
}

function isNamed({ subjects, caption }: Deed, message: string): boolean {
  if (sweeping.test(caption) && !sweeping.test(message)) return false;
  if (subjects.length === 0 || picking.test(withoutQuotations(message))) return true;
  return subjects.some((name) => !functionWords.has(name.toLowerCase()) && findPhrase(message, name).length > 0);
}

/** `messages` are the person's in this run, oldest first. A later one can take leave back. */
export function hasLeave(deed: Deed, messages: string[]): boolean {
  return messages.reduce((granted, message) => {
    const { asks, forbids, makes, looks } = readMessage(message);
    if (forbids.includes(deed.risk)) return false;
    const covered =
      asks.includes(deed.risk) ||
      (deed.vague === true && (makes || asks.length > 0)) ||
      (deed.mayBeQuery === true && looks);
    return granted || (covered && isNamed(deed, message));
  }, false);
}
