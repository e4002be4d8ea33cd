import { diagramPart, isMereCaption } from './diagrams.ts';
import { closest, isVisible, lineage, parentOf } from './dom.ts';
import { buttonTypes } from './matching/kinds.ts';
import { drawnText, editorServedBy, isCodeEditor } from './widgets/editors.ts';

const controlRoles = [
  'button',
  'checkbox',
  'combobox',
  'link',
  'menuitem',
  'menuitemcheckbox',
  'menuitemradio',
  'option',
  'radio',
  'searchbox',
  'slider',
  'spinbutton',
  'switch',
  'tab',
  'textbox',
  'treeitem',
];

export const controlSelector = [
  'a[href], area[href], button, input, select, textarea, summary',
  '[contenteditable]:not([contenteditable=false])',
  ...controlRoles.map((role) => `[role=${role}]`),
].join(', ');

/** Inputs whose value is picked, not spelled. */
const pickedTypes = ['date', 'datetime-local', 'month', 'week', 'time', 'color', 'range'];

export function isPicker(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && pickedTypes.includes(element.type);
}

export function isNativeToggle(element: Element | null): element is HTMLInputElement & { type: 'checkbox' | 'radio' } {
  return element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio');
}

export function isFileField(element: Element | undefined): element is HTMLInputElement & { type: 'file' } {
  return element instanceof HTMLInputElement && element.type === 'file';
}

export function isToggle(element: Element): boolean {
  return isNativeToggle(element) || element.matches(':is([role=checkbox], [role=radio], [role=switch])[aria-checked]');
}

export function isChecked(element: Element): boolean {
  return isNativeToggle(element) ? element.checked : element.ariaChecked === 'true';
}

/** Something that holds typed text: an input, a text area, a code editor, or the root of an editable region. */
export function isField(element: Element): element is HTMLElement {
  if (element instanceof HTMLInputElement) return !isNativeToggle(element) && !buttonTypes.includes(element.type);
  if (element instanceof HTMLTextAreaElement || isCodeEditor(element)) return true;
  return element instanceof HTMLElement && element.isContentEditable && !element.parentElement?.isContentEditable;
}

export function isEditable(element: Element): boolean {
  return isField(element) && !element.matches('input[readonly], textarea[readonly]');
}

export function fieldValue(field: HTMLElement): string {
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) return field.value;
  if (isCodeEditor(field)) return drawnText(field);
  const text = field.innerText.replaceAll('\u00a0', ' ').replace(/\n+$/, '');
  // One Enter makes a paragraph, which reads as two line breaks.
  return field.querySelector('p') ? text.replaceAll('\n\n', '\n') : text;
}

export function isDisabled(element: Element): boolean {
  return element.matches(':disabled') || closest(element, '[aria-disabled=true]') !== undefined;
}

export function labelsOf(element: Element): HTMLLabelElement[] {
  return 'labels' in element && element.labels instanceof NodeList ? [...(element as HTMLInputElement).labels!] : [];
}

/** Styled checkboxes, radio buttons and file fields are often hidden behind their label. */
export function standInsOf(element: Element): HTMLLabelElement[] {
  return isNativeToggle(element) || isFileField(element) ? labelsOf(element) : [];
}

export function isShown(element: Element): boolean {
  if (isMereCaption(element)) return false;
  return isVisible(element) || standInsOf(element).some(isVisible);
}

function startsPointerCursor(element: Element): boolean {
  const parent = parentOf(element);
  return getComputedStyle(element).cursor === 'pointer' && (!parent || getComputedStyle(parent).cursor !== 'pointer');
}

export function looksClickable(element: Element): boolean {
  return element.hasAttribute('onclick') || startsPointerCursor(element);
}

/** A field's calendar or menu may be drawn inside its label, without being part of its caption. */
export function isPopupOf(control: Element, part: Element): boolean {
  if (isNativeToggle(control) || isFileField(control) || part.contains(control)) return false;
  if (part.matches('ul, table, [role=dialog], [role=listbox], [role=grid]')) return true;
  if (!/absolute|fixed/.test(getComputedStyle(part).position)) return false;
  const [box, field] = [part.getBoundingClientRect(), control.getBoundingClientRect()];
  return isVisible(control) && field.height > 8 && (box.top >= field.bottom - 2 || box.height > 3 * field.height);
}

/** The control that a click on this element works, if any. */
export function controlAround(element: Element): Element | undefined {
  const line = lineage(element);
  for (const [level, each] of line.entries()) {
    if (each.matches(controlSelector) || isField(each)) return editorServedBy(each) ?? each;
    const control = each instanceof HTMLLabelElement && each.control;
    if (control) return line.slice(0, level).some((part) => isPopupOf(control, part)) ? undefined : control;
  }
  return undefined;
}

/** A menu of bare elements may have its handler and its cursor on the whole, though each entry is a choice. */
function entryWithin(menu: Element, line: Element[]): Element | undefined {
  const isEntry = (each: Element): boolean => {
    const beside = [each.previousElementSibling, each.nextElementSibling];
    const isMarked = each.matches('li, [class], [data-value]') || each.parentElement?.childElementCount !== 2;
    const isLike = (other: Element | null): boolean =>
      other?.localName === each.localName && (each.matches('li') || other.classList[0] === each.classList[0]);
    return each.matches('li, div, p') && isMarked && each.textContent.trim() !== '' && beside.some(isLike);
  };
  return line.slice(0, line.indexOf(menu)).findLast(isEntry);
}

/** What a click on this element means: the button rather than its icon. */
export function clickedElement(element: Element): Element {
  const line = lineage(element);
  const control = controlAround(element);
  const clickable = control ? undefined : line.find(looksClickable);
  return (
    control ??
    (clickable && (entryWithin(clickable, line) ?? clickable)) ??
    diagramPart(element) ??
    line.findLast((each) => each.matches('svg')) ??
    element
  );
}
