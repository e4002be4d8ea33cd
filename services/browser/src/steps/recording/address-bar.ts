import type { Action } from '@watch-and-learn/contracts';
import type { CDPSession } from 'playwright-core';
import { pollUntil } from '../../waiting.ts';

export interface AddressBarListener {
  /** The browser, not the page, has begun a navigation. Returns what to call if it arrives. */
  began(): ((action: Action) => void) | undefined;
  /** When a script of the page last went back or forward. Each time is given once. */
  takeScriptedTraversal(): number;
  /** Then it was not on Back or Forward. A page's own word can be lost as it unloads; this cannot. */
  lastPressWasInPage(): boolean;
}

interface Pending {
  url: string;
  type: string;
  time: number;
  afterPageClick: boolean;
  arrive: (action: Action) => void;
}

interface History {
  currentIndex: number;
  entries: { url: string }[];
}

const historyMilliseconds = 2000;

/** Where in the history an arrival is. `currentIndex` moves on as soon as the next navigation begins. */
export function placeOf(url: string, { currentIndex, entries }: History): number {
  const [nearest = currentIndex] = entries
    .flatMap((entry, index) => (entry.url === url ? [index] : []))
    .sort((one, other) => Math.abs(one - currentIndex) - Math.abs(other - currentIndex));
  return nearest;
}

/** Tells the address bar, Back, Forward and Reload from the navigations that a page makes. */
export function followAddressBar(session: CDPSession, listener: AddressBarListener): void {
  let topFrameId: string | undefined;
  let requested = false;
  let pending: Pending | undefined;
  let place = 0;

  const placeNow = async (url: string): Promise<number> => {
    let history: History | undefined;
    // Chromium refuses to say while it swaps one document for the next.
    await pollUntil(async () => {
      history = await session.send('Page.getNavigationHistory').catch(() => undefined);
      return history !== undefined;
    }, historyMilliseconds);
    return history ? placeOf(url, history) : place;
  };
  const arrive = async (url: string, reached: boolean): Promise<void> => {
    const arrived = pending;
    [pending, requested] = [undefined, false];
    const scriptedAt = listener.takeScriptedTraversal();
    const traversed = arrived?.type.startsWith('history') || arrived?.type.startsWith('restore');
    if (arrived && reached && !traversed) {
      const reloaded = arrived.type.startsWith('reload');
      if (reloaded) arrived.arrive({ type: 'history', move: 'reload' });
      else if (arrived.url.startsWith('http')) arrived.arrive({ type: 'navigate', url: arrived.url });
    }
    const now = await placeNow(url);
    const moved = now - place;
    place = now;
    if (!arrived || !traversed || scriptedAt > arrived.time - 500 || arrived.afterPageClick) return;
    for (let count = 0; count < Math.abs(moved); count += 1) {
      arrived.arrive({ type: 'history', move: moved < 0 ? 'back' : 'forward' });
    }
  };

  session.send('Target.getTargetInfo').then(
    ({ targetInfo }) => (topFrameId = targetInfo.targetId),
    () => undefined,
  );
  void arrive('', false);
  session.on('Page.frameRequestedNavigation', ({ frameId, disposition }) => {
    if (frameId === topFrameId && disposition === 'currentTab') requested = true;
  });
  session.on('Page.frameStartedNavigating', ({ frameId, url, navigationType }) => {
    if (frameId !== topFrameId) return;
    const began = requested ? undefined : listener.began();
    pending = began && {
      url,
      type: navigationType,
      time: Date.now(),
      afterPageClick: listener.lastPressWasInPage(),
      arrive: began,
    };
    requested = false;
  });
  session.on('Page.frameNavigated', ({ frame }) => {
    if (!frame.parentId)
      void arrive(frame.unreachableUrl ?? frame.url + (frame.urlFragment ?? ''), !frame.unreachableUrl);
  });
  session.on('Page.downloadWillBegin', ({ frameId }) => {
    if (frameId !== topFrameId) return;
    if (pending?.url.startsWith('http')) pending.arrive({ type: 'navigate', url: pending.url });
    pending = undefined;
  });
  session.on('Page.navigatedWithinDocument', ({ frameId, url }) => {
    if (frameId === topFrameId && !/different|reload/i.test(pending?.type ?? '')) void arrive(url, true);
  });
}
