import { allElements, focusedElement, isVisible } from './dom.ts';
import type { PageText } from './protocol.ts';
import { visibleTexts } from './texts.ts';
import { isMarkedInvalid } from './tones.ts';

function captionOf(field: Element): string {
  const label = field instanceof HTMLInputElement ? field.labels?.[0]?.innerText : undefined;
  return (label ?? field.ariaLabel ?? field.getAttribute('name') ?? field.id).trim().slice(0, 80);
}

function signOf(element: Element): PageText | undefined {
  if (element instanceof HTMLFormElement) {
    const action = URL.parse(element.getAttribute('action') ?? '', document.baseURI)?.href;
    return action && element.matches('[method=post i]') ? { text: action, place: 'form' } : undefined;
  }
  if (isMarkedInvalid(element)) return { text: captionOf(element), place: 'field', tone: 'error' };
  return element.matches('[type=password]') ? { text: captionOf(element), place: 'password' } : undefined;
}

/** All that tells how a step went: the page's lines, its forms, and its invalid and password fields. */
export function visibleSigns(): PageText[] {
  const parts = allElements().filter((each) => each.matches('form, input, select, textarea, [aria-invalid=true]'));
  return [...visibleTexts(), ...parts.flatMap((each) => (isVisible(each) && signOf(each)) || [])];
}

let rejections: { field: EventTarget | null; time: number }[] = [];

export function listenForRejections(): void {
  const note = ({ isTrusted, target }: Event): void => {
    if (isTrusted) rejections = [...rejections.slice(-100), { field: target, time: Date.now() }];
  };
  addEventListener('invalid', note, true);
}

/** Why the browser has held a form back since then. A script may test a field too, but that moves no focus. */
export function heldBack(since: number): string | undefined {
  const field = focusedElement();
  if (!rejections.some((each) => each.field === field && each.time >= since)) return undefined;
  const { validationMessage } = field as HTMLInputElement;
  return field && validationMessage ? `${captionOf(field)}: ${validationMessage}` : undefined;
}

const saysWait = /^(\p{L}[\p{L} ]{2,30}(…|\.\.\.)|(loading|please wait)\b.{0,30})$/iu;

/** The page says that something is on its way. */
export function isWorking(): boolean {
  const signs = '[aria-busy=true], progress:indeterminate, [role=progressbar]:not([aria-valuenow])';
  const names = '[class*=spinner i]:not([class*=ui-spinner]), [class*=skeleton i], .loading, .loader';
  return (
    [...document.querySelectorAll(`${signs}, ${names}`)].some((each) => isVisible(each)) ||
    visibleTexts().some(({ text, place }) => place !== 'item' && saysWait.test(text))
  );
}
