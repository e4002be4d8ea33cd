import type { Page } from 'playwright-core';
import type { AddressGuard } from '../network/address-guard.ts';

/** Runs in the page. */
function addNotice({ text, milliseconds }: { text: string; milliseconds?: number }): void {
  const id = 'watch-and-learn-notice';
  document.getElementById(id)?.remove();
  const notice = Object.assign(document.createElement('div'), { id, role: 'note', textContent: text });
  notice.style.cssText = `all: initial; position: fixed; inset: 0 0 auto; z-index: 2147483647; padding: 14px 24px;
    font: 16px/1.4 sans-serif; background: #fef3c7; color: #422006; pointer-events: none`;
  document.body.append(notice);
  if (milliseconds) setTimeout(() => notice.remove(), milliseconds);
}

/** A line across the top of the page, for the person and the agent alike. It stays unless given a time. */
export function showNotice(page: Page, text: string, milliseconds?: number): void {
  page.evaluate(addNotice, { text, milliseconds }).catch(() => undefined);
}

/** Chromium's error page only knows that a proxy failed. This adds why. */
export function explainFailures(page: Page, guard: AddressGuard): void {
  let explanation: string | undefined;
  page.on('requestfailed', (request) => {
    if (!request.isNavigationRequest() || request.frame() !== page.mainFrame()) return;
    const url = new URL(request.url());
    const reason = guard.failureOf(url, request.failure()?.errorText ?? '');
    explanation = reason && `Could not open ${url.origin}: ${reason}.`;
  });
  page.on('domcontentloaded', () => {
    if (explanation && page.url().startsWith('chrome-error:')) showNotice(page, explanation);
  });
}
