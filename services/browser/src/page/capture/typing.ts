import type { Target } from '@watch-and-learn/contracts';
import { controlAround, fieldValue, isEditable, isField } from '../controls.ts';
import { describe } from '../describe.ts';
import { eventTarget, focusedElement, pathOf } from '../dom.ts';
import { selectedLabels } from '../fields.ts';
import { handleOf } from '../handles.ts';
import type { View } from '../protocol.ts';
import { codeBoxes, isSecretField } from '../secret-fields.ts';
import { view } from '../view.ts';
import { isCodeEditor } from '../widgets/editors.ts';
import { type Addition, additionTo } from './addition.ts';
import { releaseHeldClick } from './held-click.ts';
import { afterHandlers, gestureOf, movesSoFar, newKey, report, reportGesture } from './report.ts';

/** One stay in a field. */
interface Edit {
  key: string;
  field: HTMLElement;
  target: Target;
  view: View;
  since: number;
  initial: string;
  /** The page's own text in the field, which the person may be adding to. */
  given: string;
  value: string;
  reported: boolean;
  /** When the person last did something that may change the field. */
  touchedAt: number;
}

let edit: Edit | undefined;
const keysOfFields = new WeakMap<Element, string>();
let lastArrival = 0;
/** Each field's latest step in this recording. */
let lastSteps = new WeakMap<Element, { given: string; value: string; whole: boolean; moves: number }>();

export function forgetTyping(): void {
  lastSteps = new WeakMap();
}

export function fieldOf(event: Event): HTMLElement | undefined {
  const target = eventTarget(event);
  const control = target && controlAround(target);
  return control && isField(control) && isEditable(control) ? control : undefined;
}

/** A click or Tab that may lead into a field. What leaving the last field sets off is due to the next step. */
export function noteArrival(): void {
  lastArrival = Date.now();
}

/** Some pages replace a field with a copy at every keystroke. */
function hasReplaced(field: HTMLElement, { field: old, target }: Edit): boolean {
  if (old.isConnected || field.localName !== old.localName) return false;
  const name = field.getAttribute('name') ?? undefined;
  return name === target.attributes.name && (name !== undefined || pathOf(field) === target.path);
}

/** Going back to a field mends its step. After a move, what the field holds is added to in a step of its own. */
function startIn(field: HTMLElement, value: string): Pick<Edit, 'key' | 'given'> {
  const key = keysOfFields.get(field) ?? newKey();
  const last = lastSteps.get(field);
  if (!last) return { key, given: value };
  if (last.moves === movesSoFar()) return { key, given: last.given };
  return value === '' || (last.whole && last.value === value) ? { key, given: '' } : { key: newKey(), given: value };
}

function editIn(field: HTMLElement): Edit {
  if (edit && (edit.field === field || hasReplaced(field, edit))) {
    edit.field = field;
  } else {
    const value = fieldValue(field);
    edit = {
      ...startIn(field, value),
      field,
      target: describe(field),
      view: view(),
      since: lastArrival || Date.now(),
      initial: value,
      value,
      reported: false,
      touchedAt: 0,
    };
    lastArrival = 0;
  }
  keysOfFields.set(field, edit.key);
  return edit;
}

function additionIn({ field, given, value }: Edit): Addition | undefined {
  const multiline = !(field instanceof HTMLInputElement);
  const holdsWords = multiline || field.type === 'text' || field.type === 'search';
  return holdsWords && !isSecretField(field) ? additionTo(given, value, multiline) : undefined;
}

/** A code that is spread over a row of boxes is one step, on the first of them. */
function reportCode(boxes: HTMLInputElement[], { since, view }: Edit): void {
  const [first] = boxes as [HTMLInputElement];
  const action = { type: 'type', target: describe(first), value: boxes.map(fieldValue).join('') } as const;
  reportGesture({ key: `code ${handleOf(first)}`, action, secret: true, since, time: Date.now(), view });
}

function reportValue(current: Edit): void {
  const { key, field, target, since } = current;
  releaseHeldClick(field);
  current.value = fieldValue(field);
  // Text that is typed over is gone, even if the new text comes to begin with the same words.
  const pastedOver = !current.reported && current.value === current.initial;
  if (pastedOver || current.value.length < current.given.length / 2) current.given = '';
  current.reported = true;
  const boxes = codeBoxes(field);
  if (boxes) return reportCode(boxes, current);
  const addition = additionIn(current);
  const { given, value } = current;
  lastSteps.set(field, { given, value, whole: !addition, moves: movesSoFar() });
  if (addition?.value === '' || (value === '' && current.initial === '')) return report({ kind: 'withdrawn', key });
  const action = { type: 'type', target, value, ...addition } as const;
  reportGesture({ key, action, secret: isSecretField(field), since, time: Date.now(), view: current.view });
}

/** Masks and editors write the value themselves, after the event or in its stead. */
function readAgain(current: Edit, deleting: boolean): void {
  afterHandlers(() => {
    const focused = focusedElement();
    if (focused && isField(focused) && hasReplaced(focused, current)) current.field = focused;
    const value = fieldValue(current.field);
    if (value === current.value) return;
    if (value !== '' || deleting) return reportValue(current);
    // The page took the text away, as a list of tags does. What is typed next is another step.
    keysOfFields.delete(current.field);
    lastSteps.delete(current.field);
    if (edit === current) edit = undefined;
  });
}

/** A code editor draws its text some time after the key, and may send no `input`. */
const drawing = new MutationObserver(() => {
  if (edit && isCodeEditor(edit.field) && Date.now() - edit.touchedAt < 1000) readAgain(edit, true);
});

/** A key, paste or composition that may change the field. */
export function touch(field: HTMLElement, deleting: boolean): void {
  const current = editIn(field);
  current.touchedAt = Date.now();
  if (isCodeEditor(field)) drawing.observe(field, { subtree: true, childList: true, characterData: true });
  readAgain(current, deleting || isCodeEditor(field));
}

export function onBeforeInput(event: Event): void {
  const field = fieldOf(event);
  if (field)
    touch(field, event.type === 'cut' || (event instanceof InputEvent && /^(delete|history)/.test(event.inputType)));
}

export function onInput(event: Event): void {
  const target = eventTarget(event);
  if (target instanceof HTMLSelectElement) {
    const gesture = gestureOf({ type: 'select', target: describe(target), values: selectedLabels(target) });
    return reportGesture({ ...gesture, key: `select ${handleOf(target)}`, since: lastArrival || gesture.since });
  }
  const field = fieldOf(event);
  if (!field || isCodeEditor(field)) return;
  // A page's `execCommand` makes a trusted `input` too, but no `beforeinput`.
  const announced = edit?.field === field && Date.now() - edit.touchedAt < 1000;
  if (event instanceof InputEvent && event.inputType && !announced) return;
  const current = editIn(field);
  // A picker's first event comes with the new value already in place.
  if (!announced && !current.reported) current.initial = '\0';
  reportValue(current);
  readAgain(current, false);
}

/** The field that has been typed into, and has not been left since. */
export function editedField(): { field: HTMLElement; target: Target } | undefined {
  return edit?.reported ? edit : undefined;
}

export function endEdit(): void {
  edit = undefined;
}
