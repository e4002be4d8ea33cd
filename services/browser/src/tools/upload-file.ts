import type { Locator } from 'playwright-core';

/** A file field is often hidden under what stands for it, where no pointer reaches. False for any other element. */
export async function openIfFileField(locator: Locator): Promise<boolean> {
  const open = (elements: Element[]): boolean => {
    const [only] = elements;
    const fits = elements.length === 1 && only instanceof HTMLInputElement && only.type === 'file' && !only.disabled;
    if (fits) only.click();
    return fits;
  };
  // The click that follows says what is wrong with a reference.
  return locator.evaluateAll(open).catch(() => false);
}
