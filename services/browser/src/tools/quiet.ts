import type { Page, Request } from 'playwright-core';
import type { BrowserTabs } from '../tabs/browser-tabs.ts';
import { pollUntil, within } from '../waiting.ts';

const stillness = { stillMilliseconds: 60, atMostMilliseconds: 500 };
const requestMilliseconds = 2_000;
const awaitedResources = new Set(['document', 'script', 'xhr', 'fetch']);

/** Runs in the page. */
function untilStill({ stillMilliseconds, atMostMilliseconds }: typeof stillness): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      observer.disconnect();
      resolve();
    };
    let timer = setTimeout(finish, stillMilliseconds);
    const observer = new MutationObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(finish, stillMilliseconds);
    });
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    setTimeout(finish, atMostMilliseconds);
  });
}

async function stillnessOf(page: Page): Promise<void> {
  await within(requestMilliseconds, page.waitForLoadState('domcontentloaded'));
  await within(2 * stillness.atMostMilliseconds, page.evaluate(untilStill, stillness));
}

/** Does `act`, then waits briefly for the requests, tabs and changes that it set off, so that the next look shows them. */
export async function actAndLetSettle<Result>(tabs: BrowserTabs, act: () => Promise<Result>): Promise<Result> {
  const pending = new Set<Request>();
  const began = (request: Request): void => void (awaitedResources.has(request.resourceType()) && pending.add(request));
  const ended = (request: Request): void => void pending.delete(request);
  tabs.context.on('request', began).on('requestfinished', ended).on('requestfailed', ended);
  try {
    const page = tabs.current();
    const result = await act();
    const url = page.url();
    await stillnessOf(page);
    const wasLoading = pending.size > 0;
    await pollUntil(() => pending.size === 0, requestMilliseconds);
    await tabs.awaitNewTabs();
    if (wasLoading || tabs.current() !== page || page.url() !== url) await stillnessOf(tabs.current());
    return result;
  } finally {
    tabs.context.off('request', began).off('requestfinished', ended).off('requestfailed', ended);
  }
}
