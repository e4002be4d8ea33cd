/** Tells the browser process what the person copies and pastes, and lets the player use the clipboard. */
import { dropHeldClick } from '../capture/held-click.ts';
import { catchUp, report } from '../capture/report.ts';
import { controlAround, isField } from '../controls.ts';
import { eventTarget } from '../dom.ts';
import { emptied } from '../protocol.ts';
import { offersInSelection, selected } from './offers.ts';

/** The first of the latest clicks in one place. */
let press: { element: Element; time: number } | undefined;
/** When the keys that only select or copy began. */
let keysSince: number | undefined;
/** The last input was a key or opened a menu, so a copy is the person's own. */
let byPerson = false;
let pointerDownAt = 0;
let errand: { type: 'copy' | 'paste'; text?: string } | undefined;

function onMouseDown(event: MouseEvent): void {
  const element = eventTarget(event);
  byPerson = event.button === 2;
  keysSince = undefined;
  // Its pointerdown, at which the step was noted, came a moment earlier.
  if (element && event.button === 0 && event.detail <= 1 && !event.shiftKey) press = { element, time: pointerDownAt };
}

function onKeyDown(event: KeyboardEvent): void {
  if (errand) return event.stopImmediatePropagation();
  const isCommand = event.ctrlKey || event.shiftKey;
  byPerson = isCommand && /^(c|x|Insert|Delete)$/i.test(event.key);
  if (isCommand) keysSince ??= Date.now() - 50;
  else [press, keysSince] = [undefined, undefined];
}

/** From when on the input did nothing but select what is selected. */
export function selectedSince(): number {
  const selection = selected();
  const element = press?.element;
  const control = element && controlAround(element);
  const isText =
    element &&
    selection &&
    (!control || isField(control)) &&
    (element.contains(selection.node) || selection.node.contains(element));
  dropHeldClick();
  return (isText ? press?.time : keysSince) ?? Date.now();
}

function onCopy(event: ClipboardEvent): void {
  if (errand?.type === 'copy') {
    event.clipboardData?.setData('text/plain', emptied);
    return finishErrand(event, emptied);
  }
  const time = Date.now();
  if (!byPerson) return report({ kind: 'script-copied', time });
  catchUp();
  const [offer] = offersInSelection();
  if (offer?.action.kind === 'value') report({ kind: 'copied', offer, selectedSince: selectedSince(), time });
}

function onClipboardChange(event: Event): void {
  if (event.isTrusted && !byPerson) report({ kind: 'script-copied', time: Date.now() });
}

function onPaste(event: ClipboardEvent): void {
  const text = event.clipboardData?.getData('text/plain') ?? '';
  if (errand?.type === 'paste') finishErrand(event, text);
  else if (text.trim()) report({ kind: 'pasted', text: text.trim() });
}

function finishErrand(event: ClipboardEvent, text: string): void {
  if (errand) errand.text = text;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** The next copy empties the clipboard, or the next paste reads it. The page hears of neither. */
export function beginErrand(type: 'copy' | 'paste'): void {
  errand = { type };
}

/** What the clipboard held, if the key came to this document. */
export function endErrand(): string | undefined {
  const text = errand?.text;
  errand = undefined;
  return text;
}

const handlers = {
  pointerdown: (): void => void (pointerDownAt = Date.now() - 50),
  mousedown: onMouseDown,
  keydown: onKeyDown,
  copy: onCopy,
  cut: onCopy,
  paste: onPaste,
};

function onEvent(event: Event): void {
  if (event.isTrusted) (handlers[event.type as keyof typeof handlers] as (event: Event) => void)(event);
}

export function listenForCopies(): void {
  for (const type of Object.keys(handlers)) addEventListener(type, onEvent, { capture: true });
  // Only a secure page has one.
  if (isSecureContext) navigator.clipboard.addEventListener('clipboardchange', onClipboardChange);
}
