import type { Page } from 'playwright-core';
import type { Tabs } from '../parts.ts';
import { within } from '../waiting.ts';

const answerMilliseconds = 1_000;

/** The page in front. Neither call waits long for it. */
export interface PageInput {
  insertText(text: string): Promise<void>;
  nextFrame(): Promise<void>;
}

export function pageInput(tabs: Tabs): PageInput {
  async function ask(question: (page: Page) => Promise<unknown>): Promise<void> {
    if (!tabs.dialog()) await within(answerMilliseconds, question(tabs.current()));
  }
  return {
    insertText: (text) => ask((page) => page.keyboard.insertText(text)),
    nextFrame: () =>
      ask((page) =>
        page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))),
      ),
  };
}
