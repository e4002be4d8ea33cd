import type { Parameter } from '@watch-and-learn/contracts';
import { completeRangeEnd, rangeJoint, yearFromRange } from './dates.ts';
import { actionVerbs, isPoliteEnding, isRefusal, numberWords, readPosition, withoutFinalStop } from './english.ts';
import { outsideQuotes, writeList } from './lists.ts';
import type { Message, Occurrence } from './message.ts';
import { holdsAnotherRequest, isName, namesOtherValue, outrunsItsKind } from './overruns.ts';
import type { Pattern } from './pattern.ts';
import { looksLikeDate } from './read-date.ts';
import { fold, type Span } from './tokens.ts';

/** Enough to tell one reading from several, and to offer a choice. */
const mostReadings = 20;

const finalPlease = /(?<=\S), ?please[.!?]?$/i;
const finalThanks = /(?<=\S)[,.!] ?(?:thanks|thank you)[.!]?$/i;
/** No date, position or list ends like this. */
const finalCourtesies = /(?<=[^\s,.!?])(?:[ ,.!?]{1,4}(?:please|thanks|thank you|for me)){0,3}[!?]{0,3}$/i;
const pleaseAfterName = /(?<=(?:^| )[\p{Lu}\p{N}]\S{0,40}) please[.!?]?$/u;
const namingWord = /^(?:named|called|titled) /;
const fileName =
  /\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf|txt|md|[ct]sv|json|xml|ya?ml|log|png|jpe?g|gif|svg|wav|mov|zip)$/i;

interface Value {
  text: string;
  quoted: boolean;
  /** It opens with a quotation and goes on, as in `'AI tools' on YouTube`. */
  outrunsQuotation: boolean;
}

export interface Binding {
  values: Record<string, string>;
  /** Every value is the taught one. */
  asTaught: boolean;
  /** The new values that were not in quotes, and so may hold more than was meant. */
  unquoted: string[];
}

/** The ways in which the whole message fits the wording. */
export function bind(message: Message, pattern: Pattern, parameters: Parameter[]): Binding[] {
  const named = new Map(parameters.map((parameter) => [parameter.name, parameter]));
  const slots = pattern.slots.map((name) => named.get(name));
  const unworded = parameters.filter(({ name }) => !pattern.slots.includes(name));
  const overruns = ([name, { text, quoted }]: [string, Value]): boolean => {
    const { example = '', kind } = named.get(name) ?? {};
    return !quoted && (namesOtherValue(text, example, unworded) || (!kind && outrunsItsKind(text, example)));
  };
  const bindings: Binding[] = [];
  let isAnyClean = false;
  for (const placement of placements(message, pattern).take(mostReadings)) {
    const written = slots.map((parameter, index) => {
      const span = { start: placement[index]?.end ?? 0, end: placement[index + 1]?.start ?? 0 };
      return readValue(message, span, parameter);
    });
    const values = pattern.slots.map((name, index): [string, Value] => [name, inFull(written, slots, pattern, index)]);
    const plausible = values.every(
      ([name, value], index) =>
        fitsSlot(value, slots, pattern, index) &&
        values.every(([other, { text }]) => other !== name || text === value.text || fold(text) === fold(value.text)),
    );
    if (!plausible) continue;
    isAnyClean ||= !values.some(overruns);
    const fresh = values.filter(([name, value]) => !isTaught(value, named.get(name)?.example ?? ''));
    bindings.push({
      values: Object.fromEntries(values.map(([name, { text }]) => [name, text])),
      asTaught: fresh.every(([name]) => parameters.some((parameter) => parameter.name === name && parameter.secret)),
      unquoted: fresh.flatMap(([, { text, quoted }]) => (quoted ? [] : [text])),
    });
  }
  // One that overruns still shows that another reading is in doubt.
  return isAnyClean ? bindings : [];
}

type Slots = (Parameter | undefined)[];

/** A slot's value with what the words around it add: the month of “14 to 16 March”, or that a list has one item. */
function inFull(values: Value[], slots: Slots, { literals }: Pattern, index: number): Value {
  const value = values[index] as Value;
  const kind = slots[index]?.kind;
  if (kind === 'list' && value.quoted && !literals[index]?.opensQuotation)
    return { ...value, text: writeList([value.text]) };
  if (kind !== 'date') return value;
  const dateAt = (other: number): string => (slots[other]?.kind === 'date' && values[other]?.text) || '';
  const text =
    completeRangeEnd(value.text, dateAt(index + 1), 'start') ?? completeRangeEnd(value.text, dateAt(index - 1), 'end');
  if (text) return { ...value, text };
  const isRange = (joint: number): boolean => rangeJoint.test(literals[joint]?.keys.join(' ') ?? '');
  const year =
    (isRange(index + 1) ? yearFromRange(value.text, dateAt(index + 1), 'start') : undefined) ??
    (isRange(index) ? yearFromRange(value.text, dateAt(index - 1), 'end') : undefined);
  return year ? { ...value, text: `${value.text} ${year}` } : value;
}

function fitsSlot(value: Value, slots: Slots, pattern: Pattern, index: number): boolean {
  const { kind, example = '', label } = slots[index] ?? {};
  if (kind === 'date') return looksLikeDate(value.text);
  if (kind === 'position') return readPosition(value.text) !== undefined;
  if ((kind === 'list' || slots[index]?.multiple) && !value.quoted) {
    const bare = outsideQuotes(value.text);
    const goesOn = bare.matchAll(/(?:,|\band) (\w+) (?:it|them)\b/g).some(([, verb = '']) => actionVerbs.has(verb));
    if (goesOn || /\s(?:then|but not|except|or)\s|(?:,|\band) (?:but|not) /.test(bare)) return false;
    return isPlausible({ ...value, text: bare, outrunsQuotation: false }, example, pattern, index);
  }
  // “Report.dwg” is no address, whatever few words stand before it.
  if (kind === 'file' && /^[^\s/:]+\.\w+$/.test(value.text)) return pattern.tellingWords > 0;
  // With no word before it, only its digits show where a number begins.
  const followsSlot = index > 0 && pattern.literals[index]?.keys.length === 0;
  const isWordy = !value.quoted && !/^\p{N}/u.test(value.text) && !numberWords.includes(fold(value.text));
  if (followsSlot && /^\d+(?: |$)/.test(example) && isWordy) return false;
  // Where “{a} and {b}” are two fields of one sort, a third item has no place.
  const isPaired = [index - 1, index + 1].some(
    (other) =>
      label && slots[other]?.label === label && pattern.literals[Math.max(index, other)]?.keys.join() === 'and',
  );
  if (isPaired && !value.quoted && value.text.includes(', ') && !example.includes(', ')) return false;
  return isPlausible(value, example, pattern, index);
}

/** Where each literal may stand, with at least one token between neighbours. */
function* placements(message: Message, pattern: Pattern): Generator<Occurrence[]> {
  const [first, ...middle] = pattern.literals;
  const last = middle.pop();
  const opening = first && message.opening(first);
  if (!opening) return;
  if (!last) {
    if (opening.to > 0 && message.endsAfter(opening)) yield [opening];
    return;
  }
  const allowed = (occurrence: Occurrence): boolean => pattern.quotesFixedText || !occurrence.cutsQuotation;
  const ending = message.ending(last);
  if (!ending || !allowed(opening) || !allowed(ending)) return;

  // Going backwards first finds how late each literal may stand, so that no choice below is a dead end.
  const choices = [...middle.map((literal) => message.occurrences(literal)), [ending]];
  const latest: number[] = [];
  for (const occurrences of choices.toReversed()) {
    const found = occurrences.findLast((each) => each.to < (latest[0] ?? Infinity) && allowed(each));
    if (!found) return;
    latest.unshift(found.from);
  }

  function* extend(placed: Occurrence[]): Generator<Occurrence[]> {
    const occurrences = choices[placed.length - 1];
    if (!occurrences) {
      yield placed;
      return;
    }
    for (const occurrence of occurrences) {
      if (occurrence.from > (latest[placed.length - 1] ?? 0)) return;
      if (occurrence.from > (placed.at(-1)?.to ?? 0) && allowed(occurrence)) yield* extend([...placed, occurrence]);
    }
  }
  yield* extend([opening]);
}

function readValue(message: Message, span: Span, parameter: Parameter | undefined): Value {
  const { example = '', kind } = parameter ?? {};
  const { text } = message;
  const final = span.end === text.length;
  let { start, end } = span;
  // The marks of a quotation that holds fixed text too are no part of the value.
  if (message.quotationAt(start)?.end === start + 1) start++;
  if (message.quotationAt(end - 1)?.start === end - 1) end--;
  start += /^(?:[,;:](?=[\s"'“‘])|[，、：])?\s*/.exec(text.slice(start, end))?.[0].length ?? 0;
  // “The supplier called Bolt” is Bolt, and a note may well begin with “called”.
  const afterNaming = start + (namingWord.exec(text.slice(start, end))?.[0].length ?? 0);
  const leadsToName = isName(example) && /\p{Lu}/u.test(text.charAt(afterNaming));
  if (leadsToName || message.quotationAt(afterNaming)?.end === end) start = afterNaming;

  const quotation = message.quotationAt(start);
  if (quotation && quotation.end <= end) {
    const rest = text.slice(quotation.end, end);
    if (final ? isPoliteEnding(rest) : /^[\s,;:]*$/.test(rest)) {
      const inside = text.slice(Math.max(start, quotation.start + 1), quotation.end - 1);
      return { text: inside, quoted: true, outrunsQuotation: false };
    }
  }

  let value = text.slice(start, end).trimEnd();
  if (final && !finalPlease.test(example)) value = value.replace(finalPlease, '');
  // Prose may well end in thanks, and a name or a number does not.
  if (final && /^[\p{Lu}\p{N}]\S*(?: \S+){0,2}$/u.test(example))
    value = value.replace(finalThanks, '').replace(pleaseAfterName, '');
  if (!final) value = value.replace(/[,;，、]$/, '');
  else if (!example.endsWith('.') || kind) value = withoutFinalStop(value, message.question);
  if (final && kind) value = value.replace(finalCourtesies, '');
  return { text: value, quoted: false, outrunsQuotation: quotation !== undefined };
}

/** A wording with hardly any words of its own fits only values that could not be the rest of another request. */
function isPlausible(value: Value, example: string, pattern: Pattern, slot: number): boolean {
  if (value.quoted) return true;
  if (value.text === '') return false;
  if (isTaught(value, example)) return true;
  if (holdsAnotherRequest(value.text, pattern)) return false;
  const opensMessage = slot === 0 && pattern.literals[0]?.keys.length === 0;
  if (pattern.tellingWords > 1 && !opensMessage) return true;
  if (pattern.tellingWords === 0) return false;
  if (/^\d[\d.,]*$/.test(example) && !/\p{N}/u.test(value.text)) return numberWords.includes(fold(value.text));

  if (opensMessage) {
    const asks = /^(?:what|who|why|how|when|where|which|is|are|did|does|should|if)\b/i.test(value.text);
    return !isRefusal(value.text) && !asks && value.text.split(/\s+/, 100).length <= example.split(/\s+/).length + 2;
  }
  const goesOn = /\bthen\b|\band (?:click|press|type|search|scroll|go to|open|tell|show)\b/i.test(value.text);
  return (
    !goesOn && !value.outrunsQuotation && (!isAddress(value.text) || hasAddressForm(example.split(' ').at(-1) ?? ''))
  );
}

function isTaught({ text }: Value, example: string): boolean {
  return text.length === example.length && fold(text) === fold(example);
}

function isAddress(text: string): boolean {
  return hasAddressForm(text) && (text.includes('/') || !fileName.test(text));
}

function hasAddressForm(text: string): boolean {
  return /^(?:https?:\/\/|localhost\b|[\w-]+\.[\w.-]*[a-z]{2}(?:[:/]\S*)?$)/i.test(text.slice(0, 300));
}
