import type { Locator } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import type { Api } from './product.ts';
import { startSite } from './site.ts';
import type { TiddlyWiki } from './tiddlywiki.ts';
import { middleOf, type Ui } from './ui.ts';

/** A test cannot see a canvas. A twin of the page, at the same size and unable to save, tells it where to click. */
async function openTwin(ui: Ui, url: string) {
  const site = await startSite({ '/': '' }, new URL(url).hostname);
  onTestFinished(site.stop);
  await ui.say(`Navigate to ${site.url()}`);
  const [width, height, top] = await site.evaluate<number[]>(
    '/',
    '[innerWidth, innerHeight, screenY + outerHeight - innerHeight]',
  );

  const page = await ui.browser.newPage({ viewport: { width, height } });
  await page.route('**/tiddlers/*', (route) => (route.request().method() === 'GET' ? route.continue() : undefined));
  await page.goto(url);
  return {
    page,
    async click(element: Locator) {
      // A trial waits for it to stop moving.
      await element.click({ trial: true });
      const { x, y } = middleOf((await element.boundingBox())!);
      await ui.clickScreen({ x, y: y + top });
      await element.click();
    },
  };
}

/** In a new session, writes a note by hand in Control and saves that as a routine. */
export async function teachNote(ui: Ui, wiki: TiddlyWiki) {
  const { keyboard } = ui.page;
  await ui.openBrowser();
  const twin = await openTwin(ui, wiki.url);
  expect(await ui.say(`Navigate to ${wiki.url}`)).toMatch(/^Done/);

  await ui.button('Teach').click();
  await ui.showing('Control');
  await twin.click(twin.page.getByTitle('Create a new tiddler'));
  await expect.poll(() => wiki.note("Draft of 'New Tiddler'")).toBeDefined();
  await keyboard.type('Groceries');
  await twin.click(twin.page.locator('iframe.tc-edit-texteditor'));
  await keyboard.type('milk and eggs');
  await twin.click(twin.page.getByRole('button', { name: 'Confirm changes to this tiddler' }));
  await expect.poll(() => wiki.note('Groceries')).toBe('milk and eggs');
  await twin.page.close();

  await ui.button('Finish').click();
  await ui.dialog.getByLabel('Description').fill('Create a note titled Groceries with the text milk and eggs');
  await ui.button('Save routine').click();
  await ui.chat.getByText('Routine saved').waitFor();
}

/** In a new session, asks for another note, which the routine must write with no model. */
export async function runTaughtNote(ui: Ui, wiki: TiddlyWiki, api: Api) {
  await ui.openBrowser();
  expect(await ui.say('Create a note titled Trip with the text pack the tent')).toMatch(
    /^DoneRoutine · No model calls/,
  );

  expect(await wiki.note('Trip')).toBe('pack the tent');
  expect(await wiki.note('Groceries')).toBe('milk and eggs');
  expect((await api.call('GET', `/runs?sessionId=${ui.sessionId()}`)).items).toMatchObject([
    { status: 'succeeded', via: 'routine', usage: { modelCalls: 0 } },
  ]);
  expect(ui.crashes).toEqual([]);
}
