import type { PageInfo } from '@watch-and-learn/contracts';
import type { CDPSession, Page } from 'playwright-core';
import { within } from '../waiting.ts';
import { askPresence, type Presence } from './front.ts';
import { Pulse } from './pulse.ts';

const answerMilliseconds = 250;

/** What is known of one tab or popup, without ever waiting long for its page. */
export class Tab {
  readonly page: Page;
  readonly pulse: Pulse;
  /** Chromium's, once known. */
  id: string | undefined;
  wasVisible = false;
  readonly #attached: Promise<{ session: CDPSession; targetId: string }>;
  /** As the tab strip and the address bar show them. */
  #shown: PageInfo = { url: '', title: '' };
  #question: Promise<Presence | undefined> | undefined;

  constructor(page: Page, dialogIsOpen: () => boolean) {
    this.page = page;
    this.#attached = page
      .context()
      .newCDPSession(page)
      .then(async (session) => ({
        session,
        targetId: (await session.send('Target.getTargetInfo')).targetInfo.targetId,
      }));
    // It may close at once.
    this.#attached.then(
      ({ targetId }) => (this.id = targetId),
      () => undefined,
    );
    this.pulse = new Pulse(
      page,
      this.#attached.then(({ session }) => session),
      dialogIsOpen,
    );
  }

  get info(): PageInfo {
    const url = this.page.url();
    const isErrorPage = url.startsWith('chrome-error:');
    return { url: isErrorPage ? this.#shown.url : url, title: this.#shown.title };
  }

  async update(targets: (PageInfo & { targetId: string })[]): Promise<void> {
    const attached = await within(answerMilliseconds, this.#attached);
    this.#shown = targets.find(({ targetId }) => targetId === attached?.targetId) ?? this.#shown;
  }

  async stopLoading(): Promise<void> {
    await within(
      answerMilliseconds,
      this.#attached.then(({ session }) => session.send('Page.stopLoading')),
    );
  }

  async presence(): Promise<Presence | undefined> {
    // A page that has not answered the last question is not asked another.
    if (this.#question) return undefined;
    this.#question = this.#attached
      .then(({ session, targetId }) => askPresence(session, targetId))
      .finally(() => (this.#question = undefined));
    return within(answerMilliseconds, this.#question);
  }
}
