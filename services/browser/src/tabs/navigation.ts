import { errors, type Page, type Request } from 'playwright-core';
import { ActionFailure } from '../action-failure.ts';
import type { AddressGuard } from '../network/address-guard.ts';
import { pollUntil } from '../waiting.ts';

const navigationMilliseconds = 30_000;
const errorPageMilliseconds = 2_000;

const networkErrors: [pattern: RegExp, reason: string][] = [
  [/^ERR_CERT_/, 'its security certificate is not trusted'],
  [/^ERR_SSL_/, 'no secure connection could be made'],
  [/^ERR_UNSAFE_PORT$/, 'Chromium does not connect to that port'],
  [/^ERR_TOO_MANY_REDIRECTS$/, 'it redirects without end'],
  [/^ERR_(EMPTY_RESPONSE|CONNECTION_)/, 'the site closed the connection without answering'],
  [/^ERR_HTTP_RESPONSE_CODE_FAILURE$/, 'the site answered with an error and no page'],
  [/^ERR_ABORTED$/, 'loading was cancelled, or the site sent no page'],
];

/** A bare host gets a scheme, as in the address bar. Only the web can be opened. */
export function webAddress(text: string): URL {
  const given = text.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+([/?#]|$))/i.test(given);
  const isLocal = /^(([^/?#]+\.)?localhost|[\d.]+|\[[\da-f:]+\])(:\d+)?([/?#]|$)/i.test(given);
  const url = URL.parse(hasScheme ? given : `${isLocal ? 'http' : 'https'}://${given}`);
  if (!url) throw new ActionFailure('invalid_action', `${JSON.stringify(text)} is not a web address.`);
  if (url.protocol !== 'http:' && url.protocol !== 'https:') {
    throw new ActionFailure('invalid_action', `Only http and https addresses can be opened, not ${url.protocol} ones.`);
  }
  return url;
}

export function isBlank(url: string): boolean {
  return ['', ':', 'about:blank'].includes(url);
}

function reasonOf(error: Error, guardsReason: string | undefined): string {
  if (error instanceof errors.TimeoutError) return `it did not load within ${navigationMilliseconds / 1000} seconds`;
  const code = /net::(ERR_\w+)/.exec(error.message)?.[1];
  if (!code) return error.message.split('\n')[0]!.replace(/^page\.\w+: /, '');
  if (guardsReason) return guardsReason;
  return `${networkErrors.find(([pattern]) => pattern.test(code))?.[1] ?? 'the connection failed'} (${code})`;
}

export async function openAddress(page: Page, url: URL, guard: AddressGuard, signal: AbortSignal): Promise<void> {
  // After a redirect, this is not the address that was asked for.
  let tried = url;
  let committed = false;
  const isTried = (other: string | URL): boolean => String(other).split('#')[0] === tried.href.split('#')[0];
  const noteRequest = (request: Request): void => {
    const from = request.isNavigationRequest() && request.redirectedFrom();
    if (from && isTried(from.url())) tried = new URL(request.url());
  };
  const noteCommit = (): void => void (committed = true);
  page.on('request', noteRequest).on('domcontentloaded', noteCommit);
  try {
    const options = { waitUntil: 'domcontentloaded', timeout: navigationMilliseconds, signal } as const;
    await page.goto(url.href, options).catch((error: Error) => {
      // A page that was already on its way can arrive first, without stopping ours.
      if (!error.message.includes('interrupted by another navigation')) throw error;
      return page.waitForURL(isTried, options);
    });
  } catch (error) {
    signal.throwIfAborted();
    const { message } = error as Error;
    if (message.includes('Download is starting')) return;
    // Chromium's error page comes a moment later, and would interrupt the next navigation.
    if (/net::ERR_(?!ABORTED)/.test(message)) await pollUntil(() => committed, errorPageMilliseconds);
    const where = tried.origin === url.origin ? url.href : `${url.href}, which leads to ${tried.origin}`;
    const reason = reasonOf(error as Error, guard.failureOf(tried, message));
    throw new ActionFailure('navigation_failed', `Could not open ${where}: ${reason}.`, { cause: error });
  } finally {
    page.off('request', noteRequest).off('domcontentloaded', noteCommit);
  }
}
