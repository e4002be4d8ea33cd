import type { Tool } from '@watch-and-learn/contracts';
import type { Locator, Page } from 'playwright-core';
import { argumentDescriptions } from './allowed.ts';

/** Playwright MCP's own takes paths. */
export const uploadTool: Tool = {
  name: 'browser_upload_file',
  description:
    "Give the page some of the user's files. It clicks the target itself, so do not click it first. The target is the file field, or the button or drop zone that asks for a file.",
  inputSchema: {
    type: 'object',
    properties: {
      target: { type: 'string', description: argumentDescriptions.target },
      element: { type: 'string', description: argumentDescriptions.element },
      fileIds: {
        type: 'array',
        items: { type: 'string' },
        minItems: 1,
        maxItems: 100,
        description: 'The ids of files that the user has given, or that were downloaded. Never a path.',
      },
    },
    required: ['target', 'fileIds'],
    additionalProperties: false,
  },
};

export function locatorOf(page: Page, reference: string): Locator {
  return page.locator(/^(f\d+)?e\d+$/.test(reference) ? `aria-ref=${reference}` : reference);
}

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
