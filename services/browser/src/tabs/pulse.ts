import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession, Page, Request } from 'playwright-core';
import { ActionFailure } from '../action-failure.ts';
import { crashEvent } from '../chromium/devtools-pipe.ts';
import { pollUntil, within } from '../waiting.ts';

/** A page that has answered nothing for this long counts as hung, until it answers. */
const hungMilliseconds = 8_000;
/** The least that it gets each time, since it may just have come free. */
const answerMilliseconds = 500;
const endMilliseconds = 5_000;

const wayOut = 'Reload it, open another address, or close its tab.';

/** Whether a tab's page still runs, and the way out of one that does not. */
export class Pulse {
  /** The next page has arrived, and waits for a process that the last one hangs. Nothing sent reaches either. */
  readonly events = new EventEmitter<{ stuck: [next: Request] }>();
  readonly #session: Promise<CDPSession>;
  readonly #dialogIsOpen: () => boolean;
  #crashed = false;
  #documents = 0;
  /** Until the site answers this, Chromium holds back all that is sent to the page. */
  #awaited: Request | undefined;
  #question: Promise<true> | undefined;
  #silentSince = 0;

  constructor(page: Page, session: Promise<CDPSession>, dialogIsOpen: () => boolean) {
    this.#session = session;
    this.#dialogIsOpen = dialogIsOpen;
    page.on('request', (request) => {
      if (request.isNavigationRequest() && request.frame() === page.mainFrame()) this.#awaited = request;
    });
    page.on('response', (response) => void this.#afterAnswer(response.request()));
    page.on('requestfailed', (request) => void this.#afterAnswer(request));
    page.on('framenavigated', (frame) => frame === page.mainFrame() && this.#documents++);
    session.then(
      (attached) => {
        attached.on(crashEvent as 'Inspector.targetCrashed', () => (this.#crashed = true));
        attached.on('Inspector.targetReloadedAfterCrash', () => (this.#crashed = false));
      },
      () => undefined,
    );
  }

  /** What is wrong with the page, if anything. It takes one round trip for a page that is well. */
  async fault(): Promise<ActionFailure | undefined> {
    const isExcused = (): boolean => this.#awaited !== undefined || this.#dialogIsOpen();
    for (;;) {
      const answered = this.#crashed || isExcused() || (await this.#answers());
      if (this.#crashed) return new ActionFailure('page_crashed', `The page has crashed. ${wayOut}`);
      if (answered || isExcused()) return undefined;
      if (Date.now() - this.#silentSince > hungMilliseconds) {
        return new ActionFailure('page_unresponsive', `The page does not respond: a script keeps it busy. ${wayOut}`);
      }
    }
  }

  /** The first fault before `over` aborts. With `ofNextPage`, those of the page that is there now do not count. */
  async nextFault(over: AbortSignal, ofNextPage = false): Promise<ActionFailure | undefined> {
    const documents = this.#documents;
    for (;;) {
      await sleep(answerMilliseconds);
      if (over.aborted) return undefined;
      const fault = ofNextPage && this.#documents === documents ? undefined : await this.fault();
      if (fault) return fault;
    }
  }

  /** Before a page is left. Cutting its script short is not enough, since a timer can start the same loop anew. */
  async endIfHung(signal: AbortSignal): Promise<void> {
    if ((await this.fault())?.code !== 'page_unresponsive' || signal.aborted) return;
    this.#session.then((session) => session.send('Page.crash')).catch(() => undefined);
    await pollUntil(() => this.#crashed, endMilliseconds);
  }

  async #afterAnswer(request: Request): Promise<void> {
    if (request !== this.#awaited) return;
    this.#awaited = undefined;
    this.#silentSince = Date.now();
    const documents = this.#documents;
    const fault = await this.fault();
    if (fault?.code === 'page_unresponsive' && this.#documents === documents) this.events.emit('stuck', request);
  }

  async #answers(): Promise<boolean> {
    if (!this.#question) {
      this.#silentSince = Date.now();
      const done = (): true => {
        this.#question = undefined;
        return true;
      };
      // Any question would do that the page's own thread must answer.
      this.#question = this.#session.then((session) => session.send('Runtime.getIsolateId')).then(done, done);
    }
    return (await within(answerMilliseconds, this.#question)) ?? false;
  }
}
