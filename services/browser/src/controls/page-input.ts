import type { Page } from 'playwright-core';
import type { Tabs } from '../parts.ts';
import { within } from '../waiting.ts';

const answerMilliseconds = 1_000;
const newTabMilliseconds = 3_000;

/** The page in front. No call waits long for it. */
export interface PageInput {
  insertText(text: string): Promise<void>;
  nextFrame(): Promise<void>;
  /** A new tab shows before the recorder is in it, and a click meanwhile would be no step. */
  watched(): Promise<void>;
}

export function pageInput(tabs: Tabs, watching: (page: Page) => Promise<void>): PageInput {
  async function ask(question: (page: Page) => Promise<unknown>): Promise<void> {
    if (!tabs.dialog()) await within(answerMilliseconds, question(tabs.current()));
  }
  return {
    async watched(): Promise<void> {
      const newest = tabs.context.pages().at(-1);
      if (newest && !tabs.dialog()) await within(newTabMilliseconds, watching(newest));
    },
    insertText: (text) => ask((page) => page.keyboard.insertText(text)),
    nextFrame: () =>
      ask((page) =>
        page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))),
      ),
  };
}
