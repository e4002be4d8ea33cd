import { referencePattern } from '@watch-and-learn/contracts';
import type { Locator, Page } from 'playwright-core';

/** A tool's target is a reference from a snapshot, or else a selector. */
export function isReference(target: string): boolean {
  return referencePattern.test(target);
}

export function locatorOf(page: Page, target: string): Locator {
  return page.locator(isReference(target) ? `aria-ref=${target}` : target);
}
