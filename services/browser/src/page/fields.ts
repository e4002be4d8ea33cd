import { fieldValue, isChecked, isEditable, isField, isPicker, isToggle } from './controls.ts';
import { focusedElement, lineage } from './dom.ts';
import { fold, goesOnToDetail, tidy } from './matching/words.ts';
import { codeBoxes, isSecretField } from './secret-fields.ts';
import { isCodeEditor, isPartlyDrawn, keyTakerOf } from './widgets/editors.ts';
import { isSlider } from './widgets/sliders.ts';

export interface ControlState {
  editable: boolean;
  /** Its value is picked, like a date's or a slider's. */
  picker: boolean;
  /** One that the page draws itself. */
  slider: boolean;
  codeEditor: boolean;
  /** Then `value` is only the part that is drawn. */
  partlyDrawn: boolean;
  secret: boolean;
  /** One of a row of boxes, each for a character of a code. */
  codeBox: boolean;
  focused: boolean;
  value?: string;
  checked?: boolean;
  selected?: string[];
}

export function selectedLabels(select: HTMLSelectElement): string[] {
  return [...select.selectedOptions].map((option) => tidy(option.label));
}

export function hasFocus(element: Element): boolean {
  const focused = focusedElement();
  return focused !== undefined && lineage(focused).includes(element);
}

export function stateOf(element: Element): ControlState {
  return {
    editable: isEditable(element),
    picker: isPicker(element),
    slider: isSlider(element),
    codeEditor: isCodeEditor(element),
    partlyDrawn: isPartlyDrawn(element),
    secret: isSecretField(element),
    codeBox: codeBoxes(element) !== undefined,
    focused: hasFocus(element),
    value: isField(element) ? fieldValue(element) : undefined,
    checked: isToggle(element) ? isChecked(element) : undefined,
    selected: element instanceof HTMLSelectElement ? selectedLabels(element) : undefined,
  };
}

export function focus(element: Element): boolean {
  const taker = keyTakerOf(element);
  if (!hasFocus(element) && (taker instanceof HTMLElement || taker instanceof SVGElement)) taker.focus();
  return hasFocus(element);
}

/** Leaves the field focused with all its text selected, so that typing replaces it. */
export function selectContent(element: Element): boolean {
  if (!focus(element)) return false;
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) element.select();
  else getSelection()?.selectAllChildren(element);
  return true;
}

// Chromium draws the menus of selects and pickers outside the page, where input sent to the page cannot reach.
function announceChange(element: Element): void {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}

/** False, with the field as it was, if it cannot hold the value. */
export function pick(element: Element, value: string): boolean {
  if (!isPicker(element)) return false;
  const before = element.value;
  element.value = value;
  if (fold(element.value) !== fold(value)) {
    element.value = before;
    return false;
  }
  focus(element);
  announceChange(element);
  return true;
}

export type Selection = { chosen: string[] } | { lacking: string; offered: string[] };

const month =
  /^(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)\.?$/;

/** The one option that is the same day or month: "03" for "3", or "Jun" for "June". With `detailed`, a price may follow. */
function otherwiseSpelled(
  text: string,
  options: HTMLOptionElement[],
  detailed: boolean,
): HTMLOptionElement | undefined {
  const stem = (label: string): string => (month.test(label) ? label.slice(0, 3) : label.replace(/^0(?=\d$)/, ''));
  const [only, another] = options.filter(
    ({ label }) => stem(fold(label)) === stem(fold(text)) || (detailed && goesOnToDetail(label, text)),
  );
  return another ? undefined : only;
}

/** A Chrome recording holds an option's value, so with `byValue` that comes before any label. */
export function selectOptions(element: Element, wanted: string[], detailed = false, byValue = false): Selection {
  const options = element instanceof HTMLSelectElement ? [...element.options].filter((each) => !each.disabled) : [];
  const chosen: HTMLOptionElement[] = [];
  for (const text of wanted) {
    const option =
      options.find((each) => byValue && each.value === text) ??
      options.find((each) => tidy(each.label) === text) ??
      options.find((each) => fold(each.label) === fold(text)) ??
      options.find((each) => each.value === text && !/^\d+$/.test(text)) ??
      otherwiseSpelled(text, options, detailed);
    if (!option) return { lacking: text, offered: options.map((each) => tidy(each.label)) };
    chosen.push(option);
  }
  focus(element);
  for (const option of options) option.selected = chosen.includes(option);
  announceChange(element);
  return { chosen: chosen.map((option) => tidy(option.label)) };
}
