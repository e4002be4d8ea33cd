/** How a secret is recognised in text. The browser process and the agent service both remove those that they know. */
import type { Template } from './steps.ts';

export const secretMask = '[secret]';

export type Redact = (text: string) => string;

/** A shorter secret is also part of ordinary words, so it is hidden only where it stands alone. */
const distinctive = 6;
const longestSpelled = 1000;
const shortNumber = /^(?:[\d/ -]{1,5}|\d\d ?\/ ?\d{2,4})$/;
const ordinaryWord = /^(?:[a-z]{1,5}|password|secret|administrator)$/i;
const plainWord = /^[a-z]{1,10}$/;
const cardNumber = /^(?:\d[ -]?){12,19}$/;
const hostAndPath = /(https?:\/\/(?![^\s/]*@)[^\s?#"]*)/;

const secretNouns = ['pin', 'cvv', 'cvc', 'csc', 'code', 'password', 'passcode', 'pwd'].flatMap((word) => [
  word,
  word.toUpperCase(),
  word.charAt(0).toUpperCase() + word.slice(1),
]);
const afterSecretNoun = `(?<=(?<!\\p{L})(?:${secretNouns.join('|')})(?: is| was)?[ :="'“]{1,4})`;
/** A field's line in a snapshot, up to its value. With a placeholder, the value has a line of its own. */
const afterField = `(?<=(?:- '?(?:textbox|spinbutton|searchbox|combobox)\\b[^\\n]{0,400}|/placeholder: [^\\n]{0,400}\\n *- text): "?)`;

const entities = new Map(Object.entries({ '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' }));

function bytesOf(text: string): number[] {
  return [...new TextEncoder().encode(text)];
}

/** Also encoded more than once, as in an address inside an address. */
function percentEncoded(character: string): string {
  const digits = (byte: number): string =>
    byte
      .toString(16)
      .padStart(2, '0')
      .replace(/[a-f]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
  return bytesOf(character)
    .map((byte) => `%(?:25)*${digits(byte)}`)
    .join('');
}

function waysToWrite(run: string): string {
  if (/^\s/.test(run)) return `(?:${[...new Set(` ${run}`)].map(percentEncoded).join('|')}|[\\s+]|\\\\[nrt])+`;
  const [character = ''] = run;
  const ways = [percentEncoded(character), entities.get(character), RegExp.escape(character)].filter(Boolean).join('|');
  if (character === '"') return `(?:${ways}|\\\\")`;
  // JSON doubles a backslash, and YAML an apostrophe.
  return /['\\]/.test(character) ? `(?:${ways}){${run.length},${2 * run.length}}` : `(?:${ways})`;
}

/** Character by character, since a browser shows an address with some escapes undone and others not. */
function patternOf(value: string): string {
  // A page groups a card's digits in its own way.
  if (cardNumber.test(value)) return value.match(/\d/g)?.join('[ +\\-]?') ?? '';
  return value.length > longestSpelled ? RegExp.escape(value) : value.replace(/\s+|'+|\\+|[^A-Za-z\d]/gu, waysToWrite);
}

function inBase64(value: string): string {
  return btoa(String.fromCharCode(...bytesOf(value))).replace(/=+$/, '');
}

function alone(pattern: string): string {
  return `(?<![\\p{L}\\p{N}])${pattern}(?![\\p{L}\\p{N}])`;
}

function anywhere(value: string): string[] {
  if (value.length < distinctive) return [alone(patternOf(value))];
  return [patternOf(value), ...(value.length > longestSpelled ? [] : [patternOf(inBase64(value))])];
}

/** A CVV of 123 is also a quantity and a page number, so it is hidden only in a field, or where it is called one. */
function whereMeant(value: string): string {
  const pattern = patternOf(value);
  return `(?=${pattern})(?:${afterField}${pattern}(?="?$)|${afterSecretNoun}${alone(pattern)})`;
}

function longestFirst(one: string, other: string): number {
  return other.length - one.length;
}

function masker(values: string[], lenient: boolean): Redact {
  const isCommon = (value: string): boolean =>
    value.length < 3 || shortNumber.test(value) || (lenient && ordinaryWord.test(value));
  const patterns = values
    .map((value) => value.trim())
    .filter(Boolean)
    .sort(longestFirst)
    .flatMap((value) => (isCommon(value) ? whereMeant(value) : anywhere(value)));
  if (patterns.length === 0) return (text) => text;
  // The mask comes first so that a secret such as "secret" leaves it whole.
  const pattern = new RegExp([RegExp.escape(secretMask), ...patterns].join('|'), 'gmu');
  return (text) => text.replace(pattern, secretMask);
}

/**
 * A secret that is a plain word is left in an address's host and path: `/admin/` is not there because of it.
 * `lenient` is for text that has nothing to do with where the secrets were typed, in which `admin` is just a word.
 */
export function redactor(values: Iterable<string>, { lenient = false } = {}): Redact {
  const all = [...values];
  const words = all.filter((value) => plainWord.test(value));
  const hideOthers = masker(
    all.filter((value) => !plainWord.test(value)),
    lenient,
  );
  if (words.length === 0) return hideOthers;
  const hideWords = masker(words, lenient);
  // The others go first, from the whole text: one of them may hold an address.
  return (text) =>
    hideOthers(text)
      .split(hostAndPath)
      .map((part, index) => (index % 2 === 1 ? part : hideWords(part)))
      .join('');
}

/** `names` gives each secret value's parameter. A short number that is also among `openTexts` may mean that one. */
export function withSecretSlots(text: string, names: Map<string, string>, openTexts: string[] = []): Template {
  const values = [...names.keys()].filter(Boolean).sort(longestFirst);
  if (values.length === 0) return text ? [text] : [];
  const patterns = values.map((value) => {
    if (value.length >= distinctive) return RegExp.escape(value);
    const pattern = alone(RegExp.escape(value));
    const isOpen = shortNumber.test(value) && openTexts.some((open) => new RegExp(pattern, 'u').test(open));
    return isOpen ? afterSecretNoun + pattern : pattern;
  });
  return text
    .split(new RegExp(`(${patterns.join('|')})`, 'u'))
    .map((part, index) => (index % 2 === 1 ? { parameter: names.get(part) ?? '' } : part))
    .filter((part) => part !== '');
}

/** Fields that hold markup, pictures or our own words. A password such as "password" must not break them. */
const structural = new Set([
  ...['type', 'tag', 'role', 'path', 'shadowHosts', 'autocomplete', 'key', 'secret', 'method', 'placement'],
  ...[
    'frame',
    'frameAfter',
    'startFrame',
    'screenshot',
    'handle',
    'origin',
    'landmarks',
    'by',
    'controller',
    'code',
    'parameter',
  ],
]);

/** Changes each text in a value that may have come from a page or a person. */
export function mapTexts<Value>(value: Value, change: Redact): Value {
  if (typeof value === 'string') return change(value) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => mapTexts(item, change)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).map(([key, item]: [string, unknown]) => [
    key,
    structural.has(key) ? item : mapTexts(item, change),
  ]);
  return Object.fromEntries(entries) as Value;
}

export function textsIn(value: unknown): string[] {
  const texts: string[] = [];
  mapTexts(value, (text) => {
    texts.push(text);
    return text;
  });
  return texts;
}
