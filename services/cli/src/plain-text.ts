import { stripVTControlCharacters } from 'node:util';

const controls = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Text from a page or a model, with nothing left that could move the cursor, set the title or reorder a line. */
export function plainText(text: string): string {
  return stripVTControlCharacters(text).replace(controls, '');
}

export function plainLine(text: string): string {
  return plainText(text).replace(/\s+/g, ' ');
}

/** The same value to a parser, with the control characters that JSON allows written as escapes. */
export function terminalSafeJson(value: unknown): string {
  return JSON.stringify(value).replace(controls, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
