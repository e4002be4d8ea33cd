import { EventEmitter } from 'node:events';
import type { CDPSession } from 'playwright-core';
import { ActionFailure } from '../action-failure.ts';
import { TabCount } from './tab-count.ts';

export interface TabRefusal {
  failure: ActionFailure;
  openerId: string | undefined;
  closedIds: string[];
}

/** Closes tabs past `WL_MAX_TABS` as Chromium makes them, which is well before Playwright reports them. */
export class TabLimit {
  readonly events = new EventEmitter<{ refused: [refusal: TabRefusal] }>();
  readonly #count: TabCount;
  readonly #rule: string;

  private constructor(most: number) {
    this.#count = new TabCount(most);
    this.#rule = `A browser may have ${most} open (WL_MAX_TABS).`;
  }

  static async keep(session: CDPSession, most: number): Promise<TabLimit> {
    const limit = new TabLimit(most);
    let lastFailure = limit.#tooMany();
    session.on('Target.targetCreated', ({ targetInfo: { targetId, openerId, subtype } }) => {
      // A page that is being prerendered is no tab.
      if (subtype) return;
      const { close, flood } = limit.#count.opened(targetId, openerId, Date.now());
      if (close.length === 0) return;
      for (const id of close) session.send('Target.closeTarget', { targetId: id }).catch(() => undefined);
      // With room to spare, this is the tail of the last flood.
      if (flood || limit.#count.isFull) lastFailure = flood ? limit.#flood() : limit.#tooMany();
      limit.events.emit('refused', { failure: lastFailure, openerId, closedIds: close });
    });
    session.on('Target.targetDestroyed', ({ targetId }) => limit.#count.closed(targetId));
    await session.send('Target.setDiscoverTargets', { discover: true, filter: [{ type: 'page' }] });
    return limit;
  }

  /** Why no further tab can be opened now, if none can. */
  refusal(): ActionFailure | undefined {
    return this.#count.isFull ? this.#tooMany() : undefined;
  }

  #tooMany(): ActionFailure {
    return new ActionFailure('too_many_tabs', `No further tab can be opened. ${this.#rule} Close one first.`);
  }

  #flood(): ActionFailure {
    return new ActionFailure('too_many_tabs', `A page kept opening tabs, so it was closed with them. ${this.#rule}`);
  }
}
