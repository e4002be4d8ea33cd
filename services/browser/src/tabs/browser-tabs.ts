import { EventEmitter } from 'node:events';
import { startPageUrl, type Observation, type PageInfo } from '@watch-and-learn/contracts';
import type { BrowserContext, CDPSession, Page, Request } from 'playwright-core';
import type { Chromium } from '../chromium/launch.ts';
import type { AddressGuard } from '../network/address-guard.ts';
import type { OpenDialog, TabEvents, Tabs } from '../parts.ts';
import { pollUntil, within } from '../waiting.ts';
import { dialogInTheWay, Dialogs } from './dialogs.ts';
import { frontOf } from './front.ts';
import { isBlank, openAddress, webAddress } from './navigation.ts';
import { explainFailures, showNotice } from './notice.ts';
import { TabLimit, type TabRefusal } from './tab-limit.ts';
import { Tab } from './tab.ts';

const raiseMilliseconds = 2_000;
const newTabMilliseconds = 3_000;
const noticeMilliseconds = 8_000;

export class BrowserTabs implements Tabs {
  readonly context: BrowserContext;
  readonly events = new EventEmitter<TabEvents>().setMaxListeners(0);
  /** The address or title of the tab in front may have changed. */
  readonly changes = new EventEmitter<{ refreshed: [] }>();
  readonly limit: TabLimit;
  readonly #toBrowser: CDPSession['send'];
  readonly #guard: AddressGuard;
  readonly #dialogs: Dialogs;
  /** The open tabs, the one last in front first. */
  #tabs: Tab[] = [];
  #current: Tab;
  /** Looking for the front tab and changing it take turns, so that an old look never undoes a change. */
  #turn: Promise<unknown> = Promise.resolve();
  #nextRefresh: Promise<void> | undefined;

  private constructor(chromium: Chromium, guard: AddressGuard, limit: TabLimit, first: Page) {
    this.limit = limit;
    limit.events.on('refused', (refusal) => void this.#afterRefusal(refusal));
    this.context = chromium.context;
    this.#toBrowser = chromium.channel.to();
    this.#guard = guard;
    this.#dialogs = new Dialogs(chromium, this.events, () => this.current());
    this.#current = this.#track(first);
    this.context.on('page', (page) => {
      this.#track(page);
      void this.refresh();
    });
  }

  /** With one blank tab. */
  static async open(chromium: Chromium, guard: AddressGuard, mostTabs: number): Promise<BrowserTabs> {
    const limit = await TabLimit.keep(chromium.session, mostTabs);
    return new BrowserTabs(chromium, guard, limit, await chromium.context.newPage());
  }

  current(): Page {
    return this.#current.page;
  }

  currentTab(): Tab {
    return this.#current;
  }

  currentInfo(): PageInfo {
    return this.#current.info;
  }

  /** In the order in which they were opened, as MCP numbers them. */
  list(): Observation['tabs'] {
    return this.context
      .pages()
      .map((page, index) => ({ ...this.#tabOf(page)!.info, index, current: page === this.current() }));
  }

  select(page: Page): Promise<void> {
    return this.#inTurn(async () => {
      await page.bringToFront();
      const tab = this.#tabOf(page);
      if (!tab) return;
      // The window manager raises a window in its own time.
      await pollUntil(async () => (await tab.presence())?.focused ?? true, raiseMilliseconds);
      // No tab that showed up before this choice may overrule it.
      for (const each of this.#tabs) each.wasVisible = true;
      this.#setCurrent(tab);
    });
  }

  async navigate(url: string, signal: AbortSignal): Promise<void> {
    const address = webAddress(url);
    const tab = this.#current;
    const opening = openAddress(tab.page, address, this.#guard, signal).catch(async (error: unknown) => {
      // While Chromium waits for a site's answer, the page that it still shows cannot be read.
      if (!this.dialog()) await tab.stopLoading();
      throw error;
    });
    const dialog = await this.untilDialog(opening);
    // Any other dialog comes from the new page, which has therefore opened.
    if (dialog?.type === 'beforeunload') throw dialogInTheWay(dialog);
  }

  dialog(): OpenDialog | undefined {
    return this.#dialogs.first;
  }

  answerDialog(accept: boolean, value?: string): Promise<void> {
    return this.#dialogs.answer(accept, value);
  }

  /** Waits for `work`, unless a dialog opens first and holds it up: then it gives that dialog. */
  async untilDialog(work: Promise<unknown>): Promise<OpenDialog | undefined> {
    const opened = Promise.withResolvers<OpenDialog>();
    // An earlier listener may have answered it already.
    const notice = (dialog: OpenDialog): void => this.dialog() && opened.resolve(dialog);
    this.events.on('dialogOpened', notice);
    try {
      return await Promise.race([work.then(() => undefined), opened.promise]);
    } finally {
      this.events.off('dialogOpened', notice);
    }
  }

  /** The part of `refresh` that an action needs. With one tab it asks nothing. Never rejects. */
  findFront(): Promise<void> {
    return this.#inTurn(() => this.#findFront()).catch(() => undefined);
  }

  /** Finds out what is in front, and every tab's title. Chromium has no event for either. Never rejects. */
  refresh(): Promise<void> {
    this.#nextRefresh ??= this.#inTurn(async () => {
      this.#nextRefresh = undefined;
      await this.#findFront();
      const targets = await this.#targets();
      await Promise.all(this.#tabs.map((tab) => tab.update(targets)));
      this.changes.emit('refreshed');
    }).catch(() => undefined);
    return this.#nextRefresh;
  }

  /** Playwright reports a new tab only once its first page begins to arrive. */
  async awaitNewTabs(): Promise<void> {
    await pollUntil(
      async () => this.dialog() !== undefined || (await this.#targets()).length <= this.#tabs.length,
      newTabMilliseconds,
    );
    await this.refresh();
  }

  /** Chromium closes a tab that a link opened for a download, but not one that was opened empty and then sent there. */
  async closeIfBlank(id: string): Promise<void> {
    const { page } = this.#tabs.find((tab) => tab.id === id) ?? {};
    if (!page || !isBlank(page.url())) return;
    const isEmpty = page.evaluate(() => !document.body?.hasChildNodes());
    if (await within(raiseMilliseconds, isEmpty)) await page.close();
    await this.refresh();
  }

  async #targets(): Promise<(PageInfo & { targetId: string })[]> {
    return (await this.#toBrowser('Target.getTargets', { filter: [{ type: 'page' }] })).targetInfos;
  }

  async #findFront(): Promise<void> {
    if (this.#tabs.length === 0) await this.#replaceLastTab();
    const alone = this.#tabs.length === 1;
    const sightings = await Promise.all(
      this.#tabs.map(async (tab) => ({
        tab,
        now: alone ? { visible: true, focused: true } : await tab.presence(),
        wasVisible: tab.wasVisible,
      })),
    );
    for (const { tab, now } of sightings) if (now) tab.wasVisible = now.visible;
    const front = frontOf(sightings.filter(({ tab }) => !tab.page.isClosed()));
    if (front) this.#setCurrent(front);
  }

  async #replaceLastTab(): Promise<void> {
    const page = await this.context.newPage();
    await within(newTabMilliseconds, page.goto(startPageUrl));
    await page.bringToFront();
  }

  async #replaceStuckTab(stuck: Page, next: Request): Promise<void> {
    const wasLast = this.#tabs.length === 1;
    // Closed first, so that there is room, and its process is not used again.
    await stuck.close();
    await this.refresh();
    // A form is not sent twice.
    if (next.method() !== 'GET') return;
    await (wasLast ? this.current() : await this.context.newPage()).goto(next.url());
  }

  /** Tells the person why, in the tab that is left in front. */
  async #afterRefusal({ failure, closedIds }: TabRefusal): Promise<void> {
    const isClosing = ({ targetId }: { targetId: string }): boolean => closedIds.includes(targetId);
    await pollUntil(async () => !(await this.#targets()).some(isClosing), noticeMilliseconds, 200);
    await this.refresh();
    showNotice(this.current(), failure.message, noticeMilliseconds);
  }

  #track(page: Page): Tab {
    const tab = new Tab(page, () => this.dialog() !== undefined);
    this.#tabs.push(tab);
    explainFailures(page, this.#guard);
    tab.pulse.events.once('stuck', (next) => void this.#replaceStuckTab(page, next).catch(() => undefined));
    page.on('framenavigated', (frame) => frame === page.mainFrame() && void this.refresh());
    page.on('domcontentloaded', () => void this.refresh());
    page.once('close', () => {
      this.#tabs = this.#tabs.filter((each) => each !== tab);
      this.#dialogs.forget(page);
      if (tab === this.#current && this.#tabs[0]) this.#setCurrent(this.#tabs[0]);
      void this.refresh();
    });
    return tab;
  }

  #tabOf(page: Page): Tab | undefined {
    return this.#tabs.find((tab) => tab.page === page);
  }

  #setCurrent(tab: Tab): void {
    if (tab === this.#current || tab.page.isClosed()) return;
    this.#current = tab;
    this.#tabs = [tab, ...this.#tabs.filter((each) => each !== tab)];
    this.events.emit('switched', tab.page);
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => undefined);
    return done;
  }
}
