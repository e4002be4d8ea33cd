import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { fold, insideQuotes, quotedSpans } from './tokens.ts';

/** What stands between two items in a sentence, with their quotation marks. */
export const listJoint = /^["'”’]?\s*(?:[,;，、]\s*(?:and\s+|&\s+)?|\s(?:and|&)\s+)["'“‘]?$/i;

const bullet = /^(?:[-*•]|\d{1,3}[.)]) +/;

const Items = z.array(z.string());

function asJson(text: string): string[] | undefined {
  try {
    return text.startsWith('[') ? Items.parse(JSON.parse(text)) : undefined;
  } catch {
    return undefined;
  }
}

/** The text with the inside of each quotation blanked out, place for place. */
export function outsideQuotes(text: string): string {
  const characters = text.split('');
  for (const { start, end } of quotedSpans(text)) characters.fill('_', start, end);
  return characters.join('');
}

function split(text: string, joint: RegExp): string[] {
  const cuts = [...outsideQuotes(text).matchAll(joint)];
  const starts = [0, ...cuts.map((cut) => cut.index + cut[0].length)];
  return starts.map((start, index) => text.slice(start, cuts[index]?.index).trim()).filter(Boolean);
}

/**
 * The items of a list as a person writes it, or nothing if it can be split in more than one way.
 * `known` are items that stay whole although they hold an “and”.
 */
export function readList(text: string, known: string[] = []): string[] | undefined {
  const exact = asJson(text.trim());
  if (exact) return exact;
  const atAnd = (part: string): string[] =>
    known.some((item) => fold(item) === fold(part)) ? [part] : split(part, /(?<=\s)and(?=\s)/gi);
  const unquoted = (items: string[]): string[] => items.map((item) => insideQuotes(item) ?? item);

  const bulleted = split(text, /\n/g);
  if (bulleted.length > 1 && bulleted.every((line) => bullet.test(line)))
    return unquoted(bulleted.map((line) => line.replace(bullet, '')));

  const lines = split(text, /[;\n]/g);
  // The comma in 1,000 parts nothing.
  const parts = lines.length > 1 ? [...lines] : split(text, /(?<!\d),|,(?!\d{3}(?!\d))|[，、]/g);
  const last = parts.pop() ?? '';
  // Semicolons, or a comma before the last “and”, show that every item has been set apart.
  if (lines.length > 1 || (parts.length > 0 && /^(?:and|&)\s/i.test(last))) {
    return unquoted([...parts, last.replace(/^(?:and|&)\s+/i, '')]);
  }
  const ending = last ? atAnd(last) : [];
  const isOpen = ending.length === 1 && parts.some((part) => atAnd(part).length > 1);
  return ending.length > 2 || isOpen ? undefined : unquoted([...parts, ...ending]);
}

/** One string that `readList` reads back as these items, as plain as can be. */
export function writeList(items: string[]): string {
  const quoted = items.map((item) => (isDeepStrictEqual(readList(item), [item]) ? item : `"${item}"`));
  const plain = quoted.join(', ');
  return isDeepStrictEqual(readList(plain), items) ? plain : JSON.stringify(items);
}
