import { stripVTControlCharacters } from 'node:util';

/** Text from a page or a model, with nothing left that could move the cursor, set the title or reorder a line. */
export function plainText(text: string): string {
  return stripVTControlCharacters(text).replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '');
}

export function plainLine(text: string): string {
  return plainText(text).replace(/\s+/g, ' ');
}
