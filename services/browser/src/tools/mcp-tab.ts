/** All that reaches into Playwright MCP's own object for a tab. Its version is pinned for this. */
import type { Page } from 'playwright-core';

export const timeouts = { action: 5_000, navigation: 30_000, settle: 0 };

interface McpTab {
  actionTimeoutOptions: object;
  navigationTimeoutOptions: object;
  headerSnapshot: () => Promise<object>;
  _addLogEntry: () => void;
  _addRequest: () => void;
}

function mcpTabOf(page: Page): McpTab {
  const key = Object.getOwnPropertySymbols(page).find(({ description }) => description === 'tabSymbol')!;
  return Reflect.get(page, key) as McpTab;
}

export function adaptTab(page: Page): void {
  const tab = mcpTabOf(page);
  // MCP keeps every request and console message for tools that are not offered, and only those empty its lists.
  tab._addLogEntry = tab._addRequest = (): void => undefined;
  // After each call MCP asks every tab for its title, so one tab that hangs would hold up the tools in all.
  tab.headerSnapshot = async (): Promise<object> => ({ title: '', url: '', console: {} });
  // MCP would refuse every tool until a file is chosen, and would keep a copy of each download.
  page.removeAllListeners('filechooser').removeAllListeners('download');
}

/** MCP ignores a call's cancellation, so a click that is waiting for its target would land after Stop. */
export function cancelWith(page: Page, signal: AbortSignal): void {
  const tab = mcpTabOf(page);
  tab.actionTimeoutOptions = { timeout: timeouts.action, signal };
  tab.navigationTimeoutOptions = { timeout: timeouts.navigation, signal };
}
