import type { Command } from '@watch-and-learn/contracts';
import { opensAsQuestion, withoutFinalStop, withoutPoliteOpening } from '../../routines/wording/english.ts';
import { insideQuotes, type Span } from '../../routines/wording/tokens.ts';
import type { Sites } from '../sites.ts';
import {
  endsForm,
  isQuoted,
  isRemark,
  maskQuotations,
  opensCommand,
  soundsLikeRequest,
  splitClauses,
} from './clauses.ts';
import { credentialField, type Part, rules } from './rules.ts';

interface ParsedCommand {
  command: Command;
  /** Where the message holds the text to type. */
  valueSpan?: Span;
}

/** Words outside quotation marks; more than this is prose, not a command. */
const longestClause = 1_000;

/** A command's words with every run of spaces as one, and where each character stands in the message. */
interface Sentence {
  masked: string;
  offsets: number[];
}

/** The commands that make up the whole message, or nothing. */
export function parseCommands(text: string, sites: Sites): ParsedCommand[] | undefined {
  const request = readRequest(text);
  const groups: (Span & { verb: string })[] = [];
  for (const { start, end, joint } of splitClauses(request.masked)) {
    const clause = withoutPoliteOpening(request.masked.slice(start, end));
    const last = groups.at(-1);
    const verb = last && sharedVerb(last.verb + request.masked.slice(last.start, last.end), clause);
    if (!last || opensCommand(clause)) groups.push({ start: end - clause.length, end, verb: '' });
    else if (verb) groups.push({ start, end, verb });
    else if (soundsLikeRequest(clause, joint) && !isCaptionPair(request.masked.slice(last.start, end)))
      return undefined;
    else last.end = end;
    if (end - (groups.at(-1)?.start ?? 0) > longestClause) return undefined;
  }

  const parsed: ParsedCommand[] = [];
  for (const { start, end, verb } of groups) {
    const offsets = [...Array.from(verb, () => request.offsets[start] ?? 0), ...request.offsets.slice(start, end + 1)];
    const masked = verb + request.masked.slice(start, end);
    // “Go to github and log in” asks for far more than a click.
    const filled = ['type', 'select', 'check'].includes(parsed.at(-1)?.command.type ?? '');
    if (isRemark(masked) || (endsForm(masked) && !filled)) return undefined;
    const commands = parseSentence({ masked, offsets }, text, sites);
    if (!commands) return undefined;
    parsed.push(...commands);
  }
  return parsed;
}

/** The message without its courtesies, each quotation and each run of spaces as one character. */
function readRequest(text: string): Sentence {
  const quoted = insideQuotes(text.trim());
  const body = withoutPoliteOpening(quoted ?? text)
    .replace(/^first,? /i, '')
    .trimEnd();
  const start = text.lastIndexOf(body);
  const bare = withoutFinalStop(maskQuotations(body), opensAsQuestion(text));
  const pieces = [...bare.matchAll(/\uE000+|\s+|[^]/g)];
  const whole = pieces.map(([piece]) => (piece.includes('\n') ? '\n' : piece.charAt(0))).join('');
  const mayBeText = /\b(?:type|enter|input|fill)\b/i.test(whole);
  const masked = whole.replace(
    mayBeText ? /(?:,|(?<=\uE000|field|box)) (?:please|thanks)$/i : /(?:,? (?:please|thanks|thank you|for me))?!?$/i,
    '',
  );
  return { masked, offsets: [...pieces.map(({ index }) => start + index), start + bare.length] };
}

/** The verb that “… and hunter2 into Password” borrows from the command before it. */
function sharedVerb(before: string, clause: string): string | undefined {
  if (!isQuoted(clause) && soundsLikeRequest(clause, '')) return undefined;
  if (/^(?:type|enter|input) .+ (?:in|into|as) /is.test(before) && /. (?:in|into|as) ./is.test(clause)) return 'type ';
  const credential = `${credentialField}:? \\S+$`;
  const placed = new RegExp(`^(?:type|enter|input) (?:.+ (?:in|into|as) |${credential})`, 'is');
  if (placed.test(before) && new RegExp(`^${credential}`, 'i').test(clause) && !/ (?:field|box|input)$/i.test(clause))
    return 'type ';
  if (/^fill .+ with /is.test(before) && /. with ./is.test(clause)) return 'fill ';
  return undefined;
}

/** “Click Save and close” may be one button, and nothing is clicked unless one is called that. */
function isCaptionPair(words: string): boolean {
  return /^(?:click|press|tap) (?:on )?(?:the )?\p{L}+ and \p{L}+(?: button)?$/iu.test(words);
}

function parseSentence({ masked, offsets }: Sentence, text: string, sites: Sites): ParsedCommand[] | undefined {
  for (const rule of rules) {
    const match = rule.pattern.exec(masked);
    if (!match) continue;
    const parts: Record<string, Part> = {};
    for (const [name, range] of Object.entries<[number, number] | undefined>(match.indices?.groups ?? {})) {
      if (!range) continue;
      const [start, end] = [offsets[range[0]] ?? 0, offsets[range[1]] ?? 0];
      const words = text.slice(start, end);
      parts[name] = { start, end, words, text: insideQuotes(words) ?? words, masked: masked.slice(...range) };
    }
    const commands = rule.build(parts, sites);
    if (commands) return commands.map((command) => ({ command, valueSpan: parts.value }));
  }
  return undefined;
}

/** Whether a text meant as a value goes on to a command, as “call mum and then click Active” does. */
export function goesOnToCommand(value: string, sites: Sites): boolean {
  const masked = maskQuotations(value);
  return splitClauses(masked).some(({ start, end, joint }) => {
    // A list or a sentence of the value's own may hold any verb.
    if (!/and|then|after that|finally/i.test(joint)) return false;
    const clause = value.slice(start, end);
    const [first] = parseCommands(clause, sites) ?? [];
    if (!first) return false;
    const { type } = first.command;
    if (['navigate', 'scroll', 'press'].includes(type)) return clause.includes(' ');
    // “Wash and press shirts” and “eat, then pick up Ann” are everyday words too.
    if (/^(?:press|hit|pick|choose|check|look)\b/i.test(clause)) return false;
    return type === 'click' || /then|after that|finally/i.test(joint);
  });
}
