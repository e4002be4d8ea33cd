import { onlyReads, readingTools } from '@watch-and-learn/contracts';
import { ActionFailure } from '../action-failure.ts';
import type { Choosers } from '../files/choosers.ts';
import type { Performed, ToolRequest } from '../parts.ts';
import type { BrowserTabs } from '../tabs/browser-tabs.ts';
import { dialogInTheWay } from '../tabs/dialogs.ts';
import { unlessAborted } from '../waiting.ts';
import { allowedTools, checkedArguments } from './allowed.ts';
import type { PlaywrightMcp } from './playwright-mcp.ts';
import { locatorOf } from './references.ts';
import { actAndLetSettle, type Input } from './settle.ts';
import { stagesOf } from './stages.ts';
import { type TabsArguments, useTabs } from './tabs-tool.ts';
import { tidySnapshot } from './tidy-snapshot.ts';
import { toolFailure } from './tool-failure.ts';
import { openIfFileField } from './upload-file.ts';

/** The arguments read here, once checked against the tool's schema. */
type Arguments = TabsArguments &
  Partial<{
    accept: boolean;
    promptText: string;
    textGone: string;
    target: string;
    fileIds: string[];
    doubleClick: boolean;
    submit: boolean;
  }>;

const keyboardTools = new Set(['browser_type', 'browser_fill_form', 'browser_press_key']);

function inputOf(name: string, { doubleClick }: Arguments): Input {
  if (name === 'browser_click' && !doubleClick) return 'click';
  return keyboardTools.has(name) ? 'keys' : 'other';
}

function reworded(name: string, { textGone }: Arguments, text: string): string {
  if (name === 'browser_snapshot') return tidySnapshot(text);
  return textGone && text === `Waited for ${textGone}` ? `${JSON.stringify(textGone)} has gone.` : text;
}

/** The agent's tools. Addresses, tabs and dialogs go through `Tabs`, which the person shares; the rest is MCP's. */
export class BrowserTools {
  readonly list = allowedTools;
  readonly #mcp: PlaywrightMcp;
  readonly #tabs: BrowserTabs;
  readonly #choosers: Choosers;
  #lastToAct: string | undefined;

  constructor(mcp: PlaywrightMcp, tabs: BrowserTabs, choosers: Choosers) {
    this.#mcp = mcp;
    this.#tabs = tabs;
    this.#choosers = choosers;
  }

  async call(request: ToolRequest, stop: AbortSignal): Promise<Performed> {
    const { name } = request;
    const reads = onlyReads(request);
    // Whatever a dialog interrupted must not go on once it is answered.
    const over = new AbortController();
    const signal = AbortSignal.any([stop, over.signal]);
    try {
      const given: Arguments = checkedArguments(request);
      const run = (): Promise<Performed> => this.#run(name, given, signal);
      const work = unlessAborted(stop, reads ? run() : actAndLetSettle(this.#tabs, run, inputOf(name, given)));
      const dialog = await this.#tabs.untilDialog(work);
      if (!dialog) return reads ? { ...(await work), acted: false } : await work;
      const notice = dialogInTheWay(dialog);
      if (reads || (dialog.type === 'beforeunload' && name.startsWith('browser_navigate'))) throw notice;
      return { acted: true, text: notice.message };
    } catch (error) {
      if (!(error instanceof ActionFailure)) return toolFailure(String(error), !reads);
      const { code, message } = error;
      return { acted: !reads && code !== 'invalid_action', failure: { code, message } };
    } finally {
      over.abort();
      if (!reads) this.#lastToAct = name;
    }
  }

  async #run(name: string, given: Arguments, signal: AbortSignal): Promise<Performed> {
    signal.throwIfAborted();
    switch (name) {
      case 'browser_navigate':
        await this.#tabs.navigate(given.url!, signal);
        return { acted: true };
      case 'browser_handle_dialog':
        await this.#tabs.answerDialog(given.accept!, given.promptText);
        return { acted: true };
      case 'browser_tabs':
        return { acted: true, text: await useTabs(this.#tabs, given, signal) };
      case 'browser_upload_file':
        return this.#upload(given.target!, given.fileIds!, signal);
      case 'browser_mouse_wheel':
        if (this.#lastToAct !== 'browser_hover' && this.#lastToAct !== name) await this.#pointAtMiddle();
    }
    const page = this.#tabs.current();
    let said = '';
    for (const [index, [tool, part]] of stagesOf(name, given).entries()) {
      const call = (): ReturnType<PlaywrightMcp['call']> => this.#mcp.call(tool, part, signal);
      // Enter may take the first of the suggestions that the keys asked for.
      const { text, isError } = await (part.slowly && given.submit
        ? actAndLetSettle(this.#tabs, call, 'keys')
        : call());
      // A click that closes its own popup is gone before the page can confirm it.
      if (isError && page.isClosed() && !readingTools.has(name)) {
        return { acted: true, text: 'The tab closed during this action. Check that it had its effect.' };
      }
      if (isError) return toolFailure(text, index > 0);
      said += text;
    }
    return { acted: true, text: reworded(name, given, said) || undefined };
  }

  async #upload(target: string, fileIds: string[], signal: AbortSignal): Promise<Performed> {
    const files = this.#choosers.filesOf(fileIds);
    let clicked: Performed | undefined;
    const open = async (): Promise<void> => {
      if (await openIfFileField(locatorOf(this.#tabs.current(), target))) return;
      clicked = await this.#run('browser_click', { target }, signal);
      if (clicked.failure) throw new ActionFailure(clicked.failure.code, clicked.failure.message);
    };
    try {
      await this.#choosers.supply(files, open, signal);
    } catch (error) {
      if (clicked?.failure) return clicked;
      throw error;
    }
    return { acted: true, text: `The page took ${files.map(({ name }) => JSON.stringify(name)).join(', ')}.` };
  }

  async #pointAtMiddle(): Promise<void> {
    const page = this.#tabs.current();
    const size = await page.evaluate(() => ({ width: innerWidth, height: innerHeight }));
    await page.mouse.move(size.width / 2, size.height / 2);
  }
}
