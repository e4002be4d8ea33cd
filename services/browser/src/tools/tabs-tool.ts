import { startPageUrl } from '@watch-and-learn/contracts';
import { ActionFailure } from '../action-failure.ts';
import type { BrowserTabs } from '../tabs/browser-tabs.ts';
import { webAddress } from '../tabs/navigation.ts';

export type TabsArguments = Partial<{ action: 'list' | 'new' | 'close' | 'select'; index: number; url: string }>;

/** Carries out `browser_tabs`, and lists the tabs as they are then. */
export async function useTabs(tabs: BrowserTabs, given: TabsArguments, signal: AbortSignal): Promise<string> {
  if (given.action === 'new') {
    const address = webAddress(given.url ?? startPageUrl);
    await tabs.select(await tabs.context.newPage());
    await tabs.navigate(address.href, signal);
  } else if (given.action !== 'list') {
    const pages = tabs.context.pages();
    const page = given.index === undefined && given.action === 'close' ? tabs.current() : pages[given.index ?? -1];
    if (!page) throw new ActionFailure('invalid_action', `Give the index of a tab, from 0 to ${pages.length - 1}.`);
    await (given.action === 'select' ? tabs.select(page) : page.close());
  }
  await tabs.refresh();
  return tabs
    .list()
    .map(({ index, current, title, url }) => `${index}${current ? ' (current)' : ''}: ${JSON.stringify(title)} ${url}`)
    .join('\n');
}
