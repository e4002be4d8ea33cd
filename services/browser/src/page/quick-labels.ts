function mayHaveLabel(control: Element): boolean {
  if (control.getRootNode() !== document || control.closest('label')) return true;
  return control.id !== '' && [...document.getElementsByTagName('label')].some(({ htmlFor }) => htmlFor === control.id);
}

/**
 * Chromium walks the whole document for each control's `labels`, which every accessible name asks for: seconds, in a
 * table of thousands of buttons. These prototypes are our world's own, so the page sees no change.
 */
export function quickenLabels(): void {
  for (const { prototype } of [HTMLButtonElement, HTMLInputElement, HTMLSelectElement, HTMLTextAreaElement]) {
    const native = Object.getOwnPropertyDescriptor(prototype, 'labels')!;
    Object.defineProperty(prototype, 'labels', {
      get(this: Element): unknown {
        return mayHaveLabel(this) ? native.get!.call(this) : null;
      },
    });
  }
}
