/** Secrets that show outside secret fields. The browser process recognises them, so that no page is told one. */
import type { Bounds } from '@watch-and-learn/contracts';
import { fieldValue, isField } from './controls.ts';
import { allElements, boundsOf } from './dom.ts';
import { secretValues } from './secret-fields.ts';

/** A shorter value is also part of ordinary text. */
const shortestEcho = 5;
const toolbar: Bounds = { x: -10_000, y: -10_000, width: 30_000, height: 9998 };

let hidden = new Set<string>();
const typedSecrets = new WeakMap<Element, string>();

interface Shown {
  text: string;
  holder: Text | HTMLElement;
}

function shownTexts(): Shown[] {
  const shown: Shown[] = [];
  for (const element of allElements()) {
    if (element.matches('script, style, noscript')) continue;
    if (isField(element)) shown.push({ text: fieldValue(element), holder: element });
    for (const parent of [element, element.shadowRoot]) {
      for (let node = parent?.firstChild; node; node = node.nextSibling) {
        if (node instanceof Text && node.data.trim()) shown.push({ text: node.data, holder: node });
      }
    }
  }
  return shown;
}

function inToolbar(): string[] {
  return window === top ? [location.href, document.title] : [];
}

export function allTexts(): string[] {
  return [...new Set([...inToolbar(), ...shownTexts().map(({ text }) => text)])];
}

/** Those of `allTexts` that hold a secret. */
export function hideTexts(texts: string[]): void {
  hidden = new Set(texts);
}

let hasTypedSecrets = false;

/** The field is covered for as long as it holds what it holds now. */
export function noteTypedSecret(field: HTMLElement): void {
  typedSecrets.set(field, fieldValue(field));
  hasTypedSecrets = true;
}

function boxOf(holder: Shown['holder']): Bounds {
  if (holder instanceof Element) return boundsOf(holder);
  const range = new Range();
  range.selectNode(holder);
  const { x, y, width, height } = range.getBoundingClientRect();
  return { x, y, width, height };
}

export function echoBoxes(): Bounds[] {
  const typed = secretValues().filter((value) => value.length >= shortestEcho);
  if (hidden.size === 0 && typed.length === 0 && !hasTypedSecrets) return [];
  const isEcho = ({ text, holder }: Shown): boolean =>
    hidden.has(text) ||
    typed.some((value) => text.includes(value)) ||
    (holder instanceof Element && typedSecrets.get(holder) === text);
  return shownTexts()
    .filter(isEcho)
    .map(({ holder }) => boxOf(holder))
    .filter(({ width, height }) => width > 0 && height > 0);
}

/** The address bar and the tabs' titles, which show also while this tab is behind another. */
export function toolbarBoxes(): Bounds[] {
  return inToolbar().some((text) => hidden.has(text)) ? [toolbar] : [];
}

export function holdsSecrets(): boolean {
  return secretValues().length > 0 || echoBoxes().length > 0;
}
