/** The page's side of a file chooser. Its field need not be in the document. */
import { reportHeldClick } from './capture/held-click.ts';
import { isFileField } from './controls.ts';
import { anyElementOf } from './handles.ts';

export interface FileField {
  multiple: boolean;
  accept?: string;
  wantsFolder: boolean;
}

let taken = false;

export function noteChooser(handle: number): FileField | undefined {
  const field = anyElementOf(handle);
  if (!isFileField(field)) return undefined;
  // A drop zone may look like bare page, but this shows that the click on it mattered.
  reportHeldClick();
  return {
    multiple: field.multiple,
    accept: field.accept.slice(0, 1000) || undefined,
    wantsFolder: field.webkitdirectory,
  };
}

export function cancelChooser(handle: number): void {
  anyElementOf(handle)?.dispatchEvent(new Event('cancel', { bubbles: true }));
}

/**
 * Chromium is about to set files that it would name and type by their paths. They get these labels before the page
 * hears of them, so that a user's name for a file never becomes a path, and the page's events are still trusted ones.
 */
export function expectFiles(handle: number, labels: { name: string; mediaType: string }[]): boolean {
  const field = anyElementOf(handle);
  if (!isFileField(field)) return false;
  taken = false;
  const done = new AbortController();
  const relabel = (): void => {
    const labelled = new DataTransfer();
    for (const [index, { name, mediaType }] of labels.entries()) {
      const file = field.files?.[index];
      if (file) labelled.items.add(new File([file], name, { type: mediaType }));
    }
    field.files = labelled.files;
    taken = labelled.files.length === labels.length;
    done.abort();
  };
  const options = { capture: true, signal: done.signal };
  field.addEventListener('input', relabel, options);
  addEventListener('input', (event) => event.composedPath()[0] === field && relabel(), options);
  return true;
}

export function tookFiles(): boolean {
  return taken;
}
