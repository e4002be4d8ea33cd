import { onTestFinished, test } from 'vitest';
import { startProduct } from '../support/product.ts';
import { runTaughtNote, teachNote } from '../support/teach-a-note.ts';
import { startTiddlyWiki } from '../support/tiddlywiki.ts';
import { startUi } from '../support/ui.ts';

test('a task taught in Control runs with new values after a restart, with no model', async () => {
  const ui = await startUi();
  onTestFinished(ui.stop);
  const [product, wiki] = await Promise.all([startProduct(), startTiddlyWiki()]);
  onTestFinished(product.stop);
  onTestFinished(wiki.stop);

  await ui.page.goto(product.signInLink);
  await teachNote(ui, wiki);

  await product.restart();
  await ui.page.getByRole('heading', { name: 'This session has ended' }).waitFor();
  await runTaughtNote(ui, wiki, product.api);
});
