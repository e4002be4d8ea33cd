import type { Parameter } from '@watch-and-learn/contracts';
import { isPoliteEnding, isRefusal, withoutFinalStop } from './english.ts';
import type { Message, Occurrence } from './message.ts';
import type { Pattern } from './pattern.ts';
import { fold, type Span } from './tokens.ts';

/** Enough to tell one reading from several, and to offer a choice. */
const mostReadings = 20;

interface Value {
  text: string;
  quoted: boolean;
  /** It opens with a quotation and goes on, as in `'AI tools' on YouTube`. */
  outrunsQuotation: boolean;
}

/** The ways in which the whole message fits the wording. */
export function bind(message: Message, pattern: Pattern, parameters: Parameter[]): Record<string, string>[] {
  const examples = new Map(parameters.map(({ name, example }) => [name, example ?? '']));
  const bindings: Record<string, string>[] = [];
  for (const placement of placements(message, pattern).take(mostReadings)) {
    const values = pattern.slots.map((name, index): [string, Value] => {
      const span = { start: placement[index]?.end ?? 0, end: placement[index + 1]?.start ?? 0 };
      return [name, readValue(message, span, examples.get(name) ?? '')];
    });
    const plausible = values.every(
      ([name, value], index) =>
        isPlausible(value, examples.get(name) ?? '', pattern, index) &&
        values.every(([other, { text }]) => other !== name || text === value.text || fold(text) === fold(value.text)),
    );
    if (plausible) bindings.push(Object.fromEntries(values.map(([name, { text }]) => [name, text])));
  }
  return bindings;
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

function readValue(message: Message, span: Span, example: string): Value {
  const { text } = message;
  const final = span.end === text.length;
  let { start, end } = span;
  // The marks of a quotation that holds fixed text too are no part of the value.
  if (message.quotationAt(start)?.end === start + 1) start++;
  if (message.quotationAt(end - 1)?.start === end - 1) end--;
  start += /^(?:[,;:](?=[\s"'“‘])|[，、：])?\s*/.exec(text.slice(start, end))?.[0].length ?? 0;

  const quotation = message.quotationAt(start);
  if (quotation && quotation.end <= end) {
    const rest = text.slice(quotation.end, end);
    if (final ? isPoliteEnding(rest) : /^[\s,;:]*$/.test(rest)) {
      const inside = text.slice(Math.max(start, quotation.start + 1), quotation.end - 1);
      return { text: inside, quoted: true, outrunsQuotation: false };
    }
  }

  let value = text.slice(start, end).trimEnd();
  if (!final) value = value.replace(/[,;，、]$/, '');
  else if (!example.endsWith('.')) value = withoutFinalStop(value, message.question);
  return { text: value, quoted: false, outrunsQuotation: quotation !== undefined };
}

/** A wording with hardly any words of its own fits only values that could not be the rest of another request. */
function isPlausible(value: Value, example: string, pattern: Pattern, slot: number): boolean {
  if (value.quoted) return true;
  if (value.text === '') return false;
  const opensMessage = slot === 0 && pattern.literals[0]?.keys.length === 0;
  if (pattern.tellingWords > 1 && !opensMessage) return true;
  if (value.text.length === example.length && fold(value.text) === fold(example)) return true;
  if (pattern.tellingWords === 0) return false;

  if (opensMessage) {
    const asks = /^(?:what|who|why|how|when|where|which|is|are|did|does|should|if)\b/i.test(value.text);
    return !isRefusal(value.text) && !asks && value.text.split(/\s+/, 100).length <= example.split(/\s+/).length + 2;
  }
  const goesOn = /\bthen\b|\band (?:click|press|type|search|scroll|go to|open|tell|show)\b/i.test(value.text);
  return !goesOn && !value.outrunsQuotation && (!isAddress(value.text) || isAddress(example));
}

function isAddress(text: string): boolean {
  return /^(?:https?:\/\/|localhost\b|[\w-]+\.[\w.-]*[a-z]{2}(?:[:/]\S*)?$)/i.test(text.slice(0, 300));
}
