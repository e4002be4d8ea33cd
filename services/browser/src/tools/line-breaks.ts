import type { Page } from 'playwright-core';
import { within } from '../waiting.ts';

const readMilliseconds = 1000;
/** A text box's line up to its value. With a placeholder, the value has a line of its own. */
const fieldValue = /^( *- '?textbox\b.*?\]'?:(?:\n *- \/placeholder: .*\n *- text:)? )(.* .*)$/gm;

/** Playwright writes a text area's value on one line. A model that typed it back would ruin the text. */
export async function withLineBreaks(snapshot: string, page: Page): Promise<string> {
  if (snapshot.search(fieldValue) === -1) return snapshot;
  const reads = page.frames().map((frame) => {
    const areas = frame.locator('textarea');
    return within(
      readMilliseconds,
      areas.evaluateAll((all: HTMLTextAreaElement[]) => all.map(({ value }) => value)),
    );
  });
  const values = (await Promise.all(reads)).flat().filter((value) => typeof value === 'string');
  const exact = new Map<string, string>();
  for (const value of values.filter((text) => text.includes('\n'))) {
    // The snapshot quotes a value only where YAML needs it.
    const oneLine = value.replace(/\s+/g, ' ').trim();
    for (const written of [oneLine, JSON.stringify(oneLine)]) exact.set(written, JSON.stringify(value));
  }
  return snapshot.replace(fieldValue, (_, field: string, text: string) => field + (exact.get(text) ?? text));
}
