import type { Bounds } from '@watch-and-learn/contracts';
import { labelsOf } from './controls.ts';
import { allElements, boundsOf, isVisible } from './dom.ts';

const secretAutocomplete = /\b(current-password|new-password|one-time-code|cc-number|cc-csc|cc-exp)/;
const secretWords =
  /\b(pass ?(word|wd|code|phrase)|pwd|pin(?! ?code)|t?otp|[2m]fa|one time (code|pass)|(verification|security|authentication|authenticator) code|cvv|cvc|csc|(credit|debit) card|card ?(number|num|no)|cc ?(number|num))\b/;
const spelledTypes = ['text', 'password', 'tel', 'number'];

// "Show password" changes a field's type, or puts another field in its place.
const onceSecret = new WeakSet<Element>();
const passwordNames = new Set<string>();
const passwordValues = new WeakMap<Element, string>();
let passwordFields: Element[] = [];

function isNamedSecret(input: HTMLInputElement): boolean {
  const labels = labelsOf(input).map((label) => label.textContent);
  return [input.name, input.id, input.placeholder, input.ariaLabel ?? '', ...labels].some((text) =>
    secretWords.test(
      text
        .replace(/([a-z])([A-Z])/g, '$1 $2')
        .replace(/[^a-z\d]+/gi, ' ')
        .toLowerCase(),
    ),
  );
}

function standsInForPassword(input: HTMLInputElement): boolean {
  if (passwordNames.has(input.name) || passwordNames.has(input.id)) return true;
  return passwordFields.some((field) => !isVisible(field) && passwordValues.get(field) === input.value);
}

function rememberPassword(input: HTMLInputElement): void {
  for (const name of [input.name, input.id]) if (name) passwordNames.add(name);
  if (input.value) passwordValues.set(input, input.value);
  if (!passwordFields.includes(input)) passwordFields = [...passwordFields.slice(-20), input];
}

export function isSecretField(element: Element): element is HTMLInputElement & { type: string } {
  if (!(element instanceof HTMLInputElement) || !spelledTypes.includes(element.type)) return false;
  if (element.type === 'password') rememberPassword(element);
  const secret =
    onceSecret.has(element) ||
    element.type === 'password' ||
    secretAutocomplete.test(element.getAttribute('autocomplete') ?? '') ||
    isNamedSecret(element) ||
    standsInForPassword(element) ||
    getComputedStyle(element).getPropertyValue('-webkit-text-security') === 'disc';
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
