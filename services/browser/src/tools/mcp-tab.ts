/** All that reaches into Playwright MCP's own object for a tab. Its version is pinned for this. */
import type { Locator, Page } from 'playwright-core';
import { isReference, locatorOf } from './references.ts';

export const timeouts = { action: 5_000, navigation: 30_000 };

interface McpTarget {
  locator: Locator;
  resolved: string;
  selector: string;
}

interface McpTab {
  targetLocators: (wanted: { target: string }[]) => Promise<McpTarget[]>;
  actionTimeoutOptions: object;
  navigationTimeoutOptions: object;
  headerSnapshot: () => Promise<object>;
  waitForCompletion: (act: () => Promise<void>) => Promise<unknown>;
  _raceAgainstModalStates: (act: () => Promise<void>) => Promise<unknown>;
  _addLogEntry: () => void;
  _addRequest: () => void;
}

function mcpTabOf(page: Page): McpTab {
  const key = Object.getOwnPropertySymbols(page).find(({ description }) => description === 'tabSymbol')!;
  return Reflect.get(page, key) as McpTab;
}

async function byReference(page: Page, reference: string): Promise<McpTarget> {
  const locator = locatorOf(page, reference);
  if ((await locator.count().catch(() => 0)) === 0) throw new Error(`Ref ${reference} not found.`);
  return { locator, resolved: '', selector: `aria-ref=${reference}` };
}

export function adaptTab(page: Page): void {
  const tab = mcpTabOf(page);
  // For each reference MCP spends ten round trips on a lasting selector, which only its generated code would show.
  const withSelectors = tab.targetLocators.bind(tab);
  tab.targetLocators = (wanted): Promise<McpTarget[]> =>
    wanted.every(({ target }) => isReference(target))
      ? Promise.all(wanted.map(({ target }) => byReference(page, target)))
      : withSelectors(wanted);
  // MCP keeps every request and console message for tools that are not offered, and only those empty its lists.
  tab._addLogEntry = tab._addRequest = (): void => undefined;
  // After each call MCP asks every tab for its title, so one tab that hangs would hold up the tools in all.
  tab.headerSnapshot = async (): Promise<object> => ({ title: '', url: '', console: {} });
  // `actAndLetSettle` does the waiting. MCP's own takes five seconds over each answer that a page leaves unread.
  tab.waitForCompletion = (act): Promise<unknown> => tab._raceAgainstModalStates(act);
  // MCP would refuse every tool until a file is chosen, and would keep a copy of each download.
  page.removeAllListeners('filechooser').removeAllListeners('download');
}

/** MCP ignores a call's cancellation, so a click that is waiting for its target would land after Stop. */
export function cancelWith(page: Page, signal: AbortSignal): void {
  const tab = mcpTabOf(page);
  tab.actionTimeoutOptions = { timeout: timeouts.action, signal };
  tab.navigationTimeoutOptions = { timeout: timeouts.navigation, signal };
}
