import {
  ProblemError,
  type Observation,
  type PageElement,
  type PageInfo,
  type Redact,
  type Survey,
  type SurveyRequest,
} from '@watch-and-learn/contracts';
import { ActionFailure } from './action-failure.ts';
import type { Steps } from './parts.ts';
import type { BrowserTabs } from './tabs/browser-tabs.ts';
import { capped } from './tools/capped.ts';
import { withLineBreaks } from './tools/line-breaks.ts';
import { tidySnapshot } from './tools/tidy-snapshot.ts';

/** A page of 50,000 elements can take half of this on a busy machine. */
const snapshotMilliseconds = 45_000;

function redactPage<Page extends PageInfo>(page: Page, redact: Redact): Page {
  return { ...page, url: redact(page.url), title: redact(page.title) };
}

/** What the process tells others about the browser, with secrets removed. */
export class Observer {
  readonly #tabs: BrowserTabs;
  readonly #steps: Steps;
  #last: { raw: PageInfo; redacted: Promise<PageInfo> } | undefined;
  #listener: ((page: PageInfo) => void) | undefined;

  constructor(tabs: BrowserTabs, steps: Steps) {
    this.#tabs = tabs;
    this.#steps = steps;
  }

  async page(): Promise<PageInfo> {
    await this.#tabs.refresh();
    return redactPage(await this.#look(), (text) => this.#steps.redactKnown(text));
  }

  /** Tells `listener` of the page in front, now and whenever its address or title changes. */
  followPage(listener: (page: PageInfo) => void): void {
    this.#listener = listener;
    this.#tabs.changes.on('refreshed', () => void this.#look());
    void this.#look();
  }

  async observe({ screenshot }: { screenshot: boolean }): Promise<Observation> {
    await this.#tabs.findFront();
    const [read] = await Promise.all([this.#unlessBroken(() => this.#snapshot()), this.#tabs.refresh()]);
    const failure = read instanceof ActionFailure ? { code: read.code, message: read.message } : undefined;
    const snapshot = read instanceof ActionFailure ? `[${read.message}]` : read;
    const [page, tabs, dialog] = [this.#tabs.currentInfo(), this.#tabs.list(), this.#tabs.dialog()];
    const [redact, picture] = await Promise.all([
      this.#steps.redactor(),
      // A page that does not answer cannot say where its secret fields are.
      screenshot && !failure ? this.#steps.maskedScreenshot() : undefined,
    ]);
    return {
      page: redactPage(page, redact),
      tabs: tabs.map((tab) => redactPage(tab, redact)),
      dialog: dialog && { type: dialog.type, message: redact(dialog.message) },
      failure,
      snapshot: capped(tidySnapshot(redact(snapshot))),
      screenshot: picture,
    };
  }

  async elements(): Promise<PageElement[]> {
    await this.#tabs.refresh();
    const read = await this.#unlessBroken(async () => {
      if (this.#tabs.dialog()) return [];
      const elements = this.#steps.elements();
      return (await this.#tabs.untilDialog(elements)) ? [] : elements;
    });
    if (!(read instanceof ActionFailure)) return read;
    throw new ProblemError(read.code === 'page_crashed' ? 'page_crashed' : 'page_unresponsive', read.message);
  }

  /** A page that cannot be read shows nothing. */
  async survey(request: SurveyRequest): Promise<Survey> {
    await this.#tabs.refresh();
    const read = await this.#unlessBroken(() => this.#steps.survey(request));
    if (!(read instanceof ActionFailure)) return { ...read, url: await this.#steps.redact(read.url) };
    const nothing = { targets: [], texts: [], effects: [], offersSignIn: false, wrote: false, navigated: false };
    return { ...nothing, now: Date.now(), url: '' };
  }

  /** Nothing is sent to a page that hangs or has crashed, since it would all run if the page came free. */
  async #unlessBroken<Result>(read: () => Promise<Result>): Promise<Result | ActionFailure> {
    return (await this.#tabs.currentTab().pulse.fault()) ?? read();
  }

  async #snapshot(): Promise<string> {
    let snapshot = '';
    const read = async (): Promise<void> => {
      const page = this.#tabs.current();
      snapshot = await page
        .ariaSnapshot({ mode: 'ai', timeout: snapshotMilliseconds })
        .then((flat) => withLineBreaks(flat, page))
        .catch(() => '[The page cannot be read: it is still loading, or too large.]');
    };
    const dialog = this.#tabs.dialog() ?? (await this.#tabs.untilDialog(read()));
    return dialog ? '[The page cannot be read until its dialog is answered.]' : snapshot;
  }

  /** The fields are searched for secrets only when the address or the title has changed. */
  #look(): Promise<PageInfo> {
    const raw = this.#tabs.currentInfo();
    const last = this.#last;
    if (last?.raw.url === raw.url && last.raw.title === raw.title) return last.redacted;
    const redacted = Promise.resolve(last?.redacted).then(async () => redactPage(raw, await this.#steps.redactor()));
    this.#last = { raw, redacted };
    void redacted.then(this.#listener);
    return redacted;
  }
}
