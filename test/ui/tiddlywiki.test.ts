import type { Locator } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { startProduct } from '../support/product.ts';
import { startSite } from '../support/site.ts';
import { startTiddlyWiki } from '../support/tiddlywiki.ts';
import { middleOf, startUi, type Ui } from '../support/ui.ts';

/** A test cannot see a canvas. A twin of the page, at the same size and unable to save, tells it where to click. */
async function openTwin(ui: Ui, url: string) {
  const site = await startSite({ '/': '' });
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

test('a task taught in Control runs with new values after a restart, with no model', async () => {
  const ui = await startUi();
  onTestFinished(ui.stop);
  const [product, wiki] = await Promise.all([startProduct(), startTiddlyWiki()]);
  onTestFinished(product.stop);
  onTestFinished(wiki.stop);
  const { keyboard } = ui.page;

  await ui.page.goto(product.signInLink);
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

  await product.restart();
  await ui.page.getByRole('heading', { name: 'This session has ended' }).waitFor();
  await ui.openBrowser();
  expect(await ui.say('Create a note titled Trip with the text pack the tent')).toMatch(
    /^DoneRoutine · No model calls/,
  );

  expect(await wiki.note('Trip')).toBe('pack the tent');
  expect(await wiki.note('Groceries')).toBe('milk and eggs');
  expect((await product.api.call('GET', `/runs?sessionId=${ui.sessionId()}`)).items).toMatchObject([
    { status: 'succeeded', via: 'routine', usage: { modelCalls: 0 } },
  ]);
  expect(ui.crashes).toEqual([]);
});
