import type { CDPSession } from 'playwright-core';

export interface Presence {
  visible: boolean;
  focused: boolean;
}

export interface Sighting<Tab> {
  tab: Tab;
  /** Absent when the page did not answer: it is busy, or shows a dialog. */
  now?: Presence;
  wasVisible: boolean;
}

/** Which tab is in front. `sightings` are in order of when each was last in front, so the current one is first. */
export function frontOf<Tab>(sightings: Sighting<Tab>[]): Tab | undefined {
  const front =
    sightings.find(({ now }) => now?.visible && now.focused) ??
    // While the address bar has the keyboard, no page has the focus.
    sightings.find(({ now, wasVisible }) => now?.visible && !wasVisible) ??
    sightings.find(({ now, wasVisible }) => now?.visible ?? wasVisible) ??
    sightings.find(({ now }) => !now) ??
    sightings[0];
  return front?.tab;
}

function presenceInPage(): Presence {
  return { visible: document.visibilityState === 'visible', focused: document.hasFocus() };
}

/** Asks in an isolated world, where the page's scripts cannot change the answer. */
export async function askPresence(session: CDPSession, frameId: string): Promise<Presence> {
  const world = await session.send('Page.createIsolatedWorld', { frameId, worldName: 'watch-and-learn-tabs' });
  const { result } = await session.send('Runtime.callFunctionOn', {
    functionDeclaration: presenceInPage.toString(),
    executionContextId: world.executionContextId,
    returnByValue: true,
  });
  return result.value as Presence;
}
