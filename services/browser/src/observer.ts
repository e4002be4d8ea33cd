import type { Observation, PageInfo } from '@watch-and-learn/contracts';
import type { Steps } from './parts.ts';
import type { LiveScreen } from './screen/live-screen.ts';
import type { BrowserTabs } from './tabs/browser-tabs.ts';
import { capped } from './tools/capped.ts';
import { tidySnapshot } from './tools/tidy-snapshot.ts';

const snapshotMilliseconds = 10_000;

/** What the process tells others about the browser, with secrets removed. */
export class Observer {
  readonly #tabs: BrowserTabs;
  readonly #screen: LiveScreen;
  readonly #steps: Steps;
  #last: { raw: PageInfo; redacted: Promise<PageInfo> } | undefined;

  constructor(tabs: BrowserTabs, screen: LiveScreen, steps: Steps) {
    this.#tabs = tabs;
    this.#screen = screen;
    this.#steps = steps;
  }

  async page(): Promise<PageInfo> {
    await this.#tabs.refresh();
    return this.#redacted(this.#tabs.currentInfo());
  }

  /** Tells `listener` of the page in front, now and whenever its address or title changes. */
  followPage(listener: (page: PageInfo) => void): void {
    const look = (): void => {
      const raw = this.#tabs.currentInfo();
      const last = this.#last;
      if (last?.raw.url === raw.url && last.raw.title === raw.title) return;
      const redacted = Promise.resolve(last?.redacted).then(() => this.#redacted(raw));
      this.#last = { raw, redacted };
      void redacted.then(listener);
    };
    this.#tabs.changes.on('refreshed', look);
    look();
  }

  async observe(): Promise<Observation> {
    const release = this.#screen.attend();
    try {
      await this.#tabs.refresh();
      const snapshot = await this.#snapshot();
      await this.#screen.catchUp();
      const dialog = this.#tabs.dialog();
      const [page, tabs, message, redactedSnapshot, screenshot] = await Promise.all([
        this.#redacted(this.#tabs.currentInfo()),
        Promise.all(this.#tabs.list().map((tab) => this.#redacted(tab))),
        this.#steps.redact(dialog?.message ?? ''),
        this.#steps.redact(snapshot),
        this.#steps.maskedScreenshot(),
      ]);
      return {
        page,
        tabs,
        dialog: dialog && { type: dialog.type, message },
        snapshot: capped(tidySnapshot(redactedSnapshot)),
        screenshot,
      };
    } finally {
      release();
    }
  }

  async #snapshot(): Promise<string> {
    let snapshot = '';
    const read = async (): Promise<void> => {
      snapshot = await this.#tabs
        .current()
        .ariaSnapshot({ mode: 'ai', timeout: snapshotMilliseconds })
        .catch(() => '[The page cannot be read: it is still loading, does not respond, or has crashed.]');
    };
    const dialog = this.#tabs.dialog() ?? (await this.#tabs.untilDialog(read()));
    return dialog ? '[The page cannot be read until its dialog is answered.]' : snapshot;
  }

  async #redacted<Info extends PageInfo>(info: Info): Promise<Info> {
    const [url, title] = await Promise.all([this.#steps.redact(info.url), this.#steps.redact(info.title)]);
    return { ...info, url, title };
  }
}
