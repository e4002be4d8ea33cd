import { fieldValue, isField, isNativeToggle, labelsOf } from '../controls.ts';
import { allElements, closest, eventTarget, lineage } from '../dom.ts';
import { tidy } from '../matching/words.ts';
import { isSecretField } from '../secret-fields.ts';
import { textOf } from '../texts.ts';

/** Something filled in or ticked in this document, which turning a page could lose. */
export interface Entered {
  label: string;
  /** The same for the field that a page draws in its place, if that holds the same. */
  print: string;
  time: number;
  value: string;
  /** It narrows the list, which a pager keeps up by itself. */
  search: boolean;
  /** Its form sends only what is in the document, so its value has to stay there. */
  sent: boolean;
}

export interface Typing {
  field: HTMLElement;
  text: string;
  time: number;
  /** What showed around the field before. */
  before: string;
}

const times = new Map<Element, number>();
let typing: Typing | undefined;

function onInput(event: Event): void {
  const element = eventTarget(event);
  if (!element) return;
  for (const known of times.keys()) if (!known.isConnected) times.delete(known);
  times.set(element, Date.now());
  if (!isField(element) || !event.isTrusted) return;
  const region = lineage(element)
    .slice(1, 5)
    .findLast((each) => each instanceof HTMLElement);
  const before = typing?.field === element ? typing.before : tidy(region?.innerText ?? '');
  typing = isSecretField(element) ? undefined : { field: element, text: fieldValue(element), time: Date.now(), before };
}

export function watchEntering(): void {
  addEventListener('input', onInput, { capture: true, passive: true });
  // What shows after Enter is a result, not a suggestion.
  addEventListener('keyup', ({ key }) => void (key === 'Enter' && (typing = undefined)), {
    capture: true,
    passive: true,
  });
}

export function lastTyping(): Typing | undefined {
  return typing?.field.isConnected && fieldValue(typing.field).trim() ? typing : undefined;
}

export function lastEnteredAt(): number {
  return Math.max(0, ...times.values());
}

function valueOf(element: Element): string {
  if (isNativeToggle(element)) return element.checked ? element.value : '';
  if (element instanceof HTMLSelectElement) return element.value;
  // Only its length, so that no secret leaves the page.
  return isField(element)
    ? isSecretField(element)
      ? '*'.repeat(fieldValue(element).length)
      : fieldValue(element)
    : '';
}

function labelOf(element: Element): string {
  const holder = labelsOf(element)[0] ?? closest(element, 'tr, li, [role=row]');
  return tidy(element.ariaLabel ?? (holder && textOf(holder)) ?? element.getAttribute('placeholder') ?? '').slice(
    0,
    80,
  );
}

function printOf(element: Element): string {
  return JSON.stringify([element.getAttribute('name'), labelOf(element), valueOf(element)]);
}

export function enteredSoFar(): Entered[] {
  return [...times]
    .filter(([element]) => element.isConnected && valueOf(element) !== '')
    .map(([element, time]) => {
      const searches =
        element.matches('[type=search], [role=searchbox], [name=q]') || closest(element, 'search, [role=search]');
      const isSent = isNativeToggle(element) && element.name !== '' && element.form?.matches('[action], [method]');
      const value = valueOf(element);
      return {
        label: labelOf(element),
        print: printOf(element),
        time,
        value,
        search: Boolean(searches),
        sent: Boolean(isSent),
      };
    });
}

/** Those that no field on the page holds now. */
export function notHeld(entered: Entered[]): Entered[] {
  const fields = allElements().filter((element) => element.matches('input, select, textarea, [contenteditable]'));
  const prints = new Set(fields.map(printOf));
  const carried = fields.flatMap((field) =>
    field instanceof HTMLInputElement && field.type === 'hidden' ? field.value.split(',') : [],
  );
  return entered.filter(({ print, value }) => !prints.has(print) && !carried.includes(value));
}
