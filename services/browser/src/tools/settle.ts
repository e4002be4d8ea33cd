import type { Page, Request, Response } from 'playwright-core';
import type { BrowserTabs } from '../tabs/browser-tabs.ts';
import { pollUntil, within } from '../waiting.ts';
import { timeouts } from './mcp-tab.ts';

/** What an action gives the page, which tells how soon the page may be taken to have answered. */
export type Input = 'click' | 'keys' | 'other';

const stillness = { stillMilliseconds: 60, atMostMilliseconds: 500 };
/** Pages often put off their answer to a key, in case another follows. */
const stillnessAfterKeys = { ...stillness, stillMilliseconds: 350 };
const animationMilliseconds = 1_000;
const requestMilliseconds = 5_000;
/** A body that streams, or that the page never reads, does not finish. */
const bodyMilliseconds = 1_000;
const mostRounds = 3;
const loadMilliseconds = 2_000;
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

/** Runs in the page. Whether the next click changes its content at once, and a whole frame then passes with no change. */
async function answersAtOnce(patienceMilliseconds: number): Promise<boolean> {
  const signal = AbortSignal.timeout(patienceMilliseconds);
  const changes: MutationRecord[] = [];
  const observer = new MutationObserver((records) => records.forEach((record) => changes.push(record)));
  await new Promise((resolve) => {
    addEventListener('click', resolve, { capture: true, once: true, signal });
    signal.onabort = resolve;
  });
  if (signal.aborted) return false;
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  await new Promise((resolve) => requestAnimationFrame(resolve));
  const answer = changes.splice(0);
  await new Promise((resolve) => requestAnimationFrame(resolve));
  observer.disconnect();
  // A class alone often only marks the control as pressed.
  return answer.some(({ type }) => type !== 'attributes') && changes.length === 0;
}

/** Runs in the page. Waits for the animations that end soon, unlike a spinner, and says whether there were any. */
async function untilAnimated(atMostMilliseconds: number): Promise<boolean> {
  const ending = document.getAnimations().filter(({ playState, effect, currentTime }) => {
    const left = Number(effect?.getComputedTiming().endTime) - Number(currentTime);
    return playState === 'running' && left <= atMostMilliseconds;
  });
  await Promise.allSettled(ending.map(({ finished }) => finished));
  return ending.length > 0;
}

async function stillnessOf(page: Page, wanted = stillness): Promise<void> {
  await within(requestMilliseconds, page.waitForLoadState('domcontentloaded'));
  await within(2 * stillness.atMostMilliseconds, page.evaluate(untilStill, wanted));
}

/** Does `act`, then waits briefly for the requests, tabs, changes and animations that it set off. */
export async function actAndLetSettle<Result>(
  tabs: BrowserTabs,
  act: () => Promise<Result>,
  input: Input,
): Promise<Result> {
  const pending = new Set<Request>();
  const requested = new Set<string>();
  const began = (request: Request): void => {
    if (!awaitedResources.has(request.resourceType())) return;
    pending.add(request);
    requested.add(request.resourceType());
  };
  const ended = (request: Request): void => void pending.delete(request);
  const answered = (response: Response): void => {
    const request = response.request();
    if (['xhr', 'fetch'].includes(request.resourceType())) setTimeout(ended, bodyMilliseconds, request);
  };
  tabs.context.on('request', began).on('response', answered).on('requestfinished', ended).on('requestfailed', ended);
  try {
    const page = tabs.current();
    const answer = input === 'click' ? page.evaluate(answersAtOnce, timeouts.action).catch(() => false) : undefined;
    const result = await act();
    const url = page.url();
    const still = stillnessOf(page, input === 'keys' ? stillnessAfterKeys : stillness);
    if (!(await Promise.race([still, answer ?? still])) || requested.size > 0) await still;
    // A write is often followed by a read, or by a new page. A page that never stops asking gets no more than that.
    const deadline = Date.now() + requestMilliseconds;
    for (let round = 0; round < mostRounds && pending.size > 0; round += 1) {
      await pollUntil(() => pending.size === 0, deadline - Date.now());
      await stillnessOf(tabs.current());
    }
    await tabs.awaitNewTabs();
    if (requested.has('document')) await within(loadMilliseconds, tabs.current().waitForLoadState('load'));
    if (tabs.current() !== page || page.url() !== url) await stillnessOf(tabs.current());
    const animated = tabs.current().evaluate(untilAnimated, animationMilliseconds);
    if (await within(animationMilliseconds, animated)) await stillnessOf(tabs.current());
    return result;
  } finally {
    tabs.context
      .off('request', began)
      .off('response', answered)
      .off('requestfinished', ended)
      .off('requestfailed', ended);
  }
}
