import type { Bounds } from '@watch-and-learn/contracts';
import { labelsOf } from './controls.ts';
import { allElements, boundsOf, isVisible, lineage } from './dom.ts';

const secretAutocomplete = /\b(current-password|new-password|one-time-code)/;
const secretWords =
  /\b(pass ?(word|wd|code|phrase)|pwd|pin(?! ?code)|t?otp|[2m]fa|one time (code|pass)|two (factor|step)|(verification|security|auth(entication|enticator)?|sms|login|sign in|backup|recovery|digit) code)\b/;
const cardWords = /\b(cvv2?|cvc2?|csc|(credit|debit) card|card ?(number|num|no)|cc ?(number|num))\b/;
const spelledTypes = ['text', 'password', 'tel', 'number'];

interface Place {
  parent: Element | null;
  caption: string;
  x: number;
  y: number;
}

// "Show password" changes a field's type, or puts another field in its place.
const onceSecret = new WeakSet<Element>();
const passwordNames = new Set<string>();
const passwordValues = new WeakMap<Element, string>();
const passwordPlaces = new WeakMap<Element, Place>();
let passwordFields: HTMLInputElement[] = [];

function isNamed(words: RegExp, input: HTMLInputElement): boolean {
  const labels = labelsOf(input).map((label) => label.textContent);
  return [input.name, input.id, input.placeholder, input.ariaLabel ?? '', ...labels].some((text) =>
    words.test(
      text
        .replace(/([a-z])([A-Z])/g, '$1 $2')
        .replace(/[^a-z\d]+/gi, ' ')
        .toLowerCase(),
    ),
  );
}

function placeOf(input: HTMLInputElement): Place {
  const caption = JSON.stringify([
    input.placeholder,
    input.ariaLabel,
    labelsOf(input).map(({ textContent }) => textContent.replace(/show|hide/gi, '')),
  ]);
  return { parent: input.parentElement, caption, x: input.offsetLeft, y: input.offsetTop };
}

/** A caption of its own, as the next question of a wizard has, makes it another field. */
function isInPlaceOf(field: HTMLInputElement, input: HTMLInputElement): boolean {
  const [then, now] = [passwordPlaces.get(field), placeOf(input)];
  return then?.parent === now.parent && then.caption === now.caption && Math.hypot(then.x - now.x, then.y - now.y) < 8;
}

function standsInForPassword(input: HTMLInputElement): boolean {
  if (passwordNames.has(input.name) || passwordNames.has(input.id)) return true;
  return passwordFields.some(
    (field) => !isVisible(field) && (passwordValues.get(field) === input.value || isInPlaceOf(field, input)),
  );
}

function rememberPassword(input: HTMLInputElement): void {
  for (const name of [input.name, input.id]) if (name) passwordNames.add(name);
  if (input.value) passwordValues.set(input, input.value);
  if (isVisible(input)) passwordPlaces.set(input, placeOf(input));
  if (!passwordFields.includes(input)) passwordFields = [...passwordFields.slice(-20), input];
}

/** The row of boxes, one for each character of a code, that this is one of. */
export function codeBoxes(element: Element): HTMLInputElement[] | undefined {
  const box = 'input[maxlength="1"]';
  if (!element.matches(box)) return undefined;
  const boxes = lineage(element)
    .slice(1, 5)
    .map((around) => [...around.querySelectorAll<HTMLInputElement>(box)])
    .findLast(({ length }) => length >= 4 && length <= 8);
  return boxes?.includes(element as HTMLInputElement) ? boxes : undefined;
}

export function isCardField(input: HTMLInputElement): boolean {
  return /\bcc-(number|csc|exp)/.test(input.getAttribute('autocomplete') ?? '') || isNamed(cardWords, input);
}

export function isSecretField(element: Element): element is HTMLInputElement & { type: string } {
  if (!(element instanceof HTMLInputElement) || !spelledTypes.includes(element.type)) return false;
  if (element.type === 'password') rememberPassword(element);
  const secret =
    onceSecret.has(element) ||
    element.type === 'password' ||
    secretAutocomplete.test(element.getAttribute('autocomplete') ?? '') ||
    isNamed(secretWords, element) ||
    isCardField(element) ||
    codeBoxes(element) !== undefined ||
    standsInForPassword(element) ||
    /disc|circle|square/.test(getComputedStyle(element).getPropertyValue('-webkit-text-security'));
  if (secret) onceSecret.add(element);
  return secret;
}

function secretFields(): HTMLInputElement[] {
  return allElements().filter(isSecretField);
}

export function secretBoxes(): Bounds[] {
  return secretFields().filter(isVisible).map(boundsOf);
}

export function secretValues(): string[] {
  return secretFields()
    .map((field) => field.value)
    .filter(Boolean);
}
