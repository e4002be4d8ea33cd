import type { BrowserContext } from 'playwright-core';

/** Playwright's own way of nesting calls. Its version is pinned. */
interface CallOwner {
  _wrapApiCall(call: () => Promise<void>, options: { internal: boolean }): Promise<void>;
}

/**
 * Playwright takes and parses a stack trace for each call, unless that is inside another. An action makes dozens, and
 * the traces were a sixth of this process's work.
 */
export function asOneCall<Result>(context: BrowserContext, work: () => Promise<Result>): Promise<Result> {
  // The result goes around Playwright, which would reword an error.
  return new Promise((resolve) => {
    void (context as unknown as CallOwner)._wrapApiCall(async () => resolve(work()), { internal: true });
  });
}
