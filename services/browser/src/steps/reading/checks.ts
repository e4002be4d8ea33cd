import { limits, type Redact, type ReadText } from '@watch-and-learn/contracts';
import type { Reading } from '../../page/reading/finding.ts';
import { within } from '../../waiting.ts';
import type { Senses } from '../senses.ts';

/** Hides the secrets that the process knows, and those in any page's fields now. */
export async function secretHider({ worlds, vault }: Senses): Promise<Redact> {
  const values = await Promise.all(worlds.all().map((world) => within(2000, world.call('secretValues'))));
  return vault.redactor(values.flatMap((each) => each ?? []));
}

/** The whole text that it is cut from counts, or a secret could be read a few letters at a time. */
export function holdsSecret({ value, valueIn = '' }: Pick<Reading, 'value' | 'valueIn'>, redact: Redact): boolean {
  return typeof value === 'string' && [value, valueIn].some((text) => redact(text) !== text);
}

export function withoutSecrets(value: ReadText, redact: Redact): ReadText {
  return typeof value === 'string' ? value : value.map((cells) => cells.map(redact));
}

/** Why it is too much to return, if it is. */
export function excessOf(value: ReadText): string | undefined {
  const rows = typeof value === 'string' ? [[value]] : value;
  if (rows.length > limits.outputRows) return `It has ${rows.length} rows, and at most ${limits.outputRows} are read.`;
  const size = rows.flat().reduce((sum, { length }) => sum + length, 0);
  return size > limits.outputCharacters
    ? `It has ${size} characters, and at most ${limits.outputCharacters} are read.`
    : undefined;
}
