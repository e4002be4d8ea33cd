import type { Target } from '@watch-and-learn/contracts';
import { controlAround, isField, isNativeToggle, isPicker, isToggle } from '../controls.ts';
import { describe } from '../describe.ts';
import { eventTarget, focusedElement } from '../dom.ts';
import { picksSuggestion } from '../lists/key-picks.ts';
import { isCodeEditor } from '../widgets/editors.ts';
import { isSlider } from '../widgets/sliders.ts';
import { chordOf, isBrowserShortcut, isEditingKey } from './chords.ts';
import { releaseHeldClick } from './held-click.ts';
import { activeOption, chooseByKey, noteMoveInList } from './options.ts';
import { afterHandlers, gestureOf, report, reportGesture } from './report.ts';
import { endSlide, touchSlider } from './sliding.ts';
import { editedField, endEdit, fieldOf, noteArrival, touch } from './typing.ts';

const clickedByEnter = 'a[href], button, summary, input:is([type=submit], [type=button], [type=reset], [type=image])';
const mostShortcutsInARow = 3;

function targetFor(control: Element | undefined): Target | undefined {
  const edited = editedField();
  return edited && edited.field === control ? edited.target : control && describe(control);
}

/** The characters pressed in a row outside any field, with the key of each one's step. */
let loose: { character: string; step?: string; time: number }[] = [];

function press(key: string, control: Element | undefined): string {
  releaseHeldClick();
  const gesture = gestureOf({ type: 'press', key, target: targetFor(control) });
  reportGesture(gesture);
  endEdit();
  const focused = focusedElement();
  const inList = focused && (activeOption(focused) !== undefined || focused.ariaExpanded === 'true');
  noteMoveInList(inList && /^(.|Arrow\w+|Page\w+|Home|End)$/u.test(key) ? gesture.key : undefined);
  return gesture.key;
}

/** A few are shortcuts. More are text that missed its field, and may be a password. */
function onLooseCharacter(event: KeyboardEvent, character: string, control: Element | undefined): void {
  const time = Date.now();
  if (time - (loose.at(-1)?.time ?? 0) > 1500) loose = [];
  const isText = new Set([character, ...loose.map((each) => each.character)]).size > mostShortcutsInARow;
  if (isText) for (const { step } of loose.toReversed()) if (step) report({ kind: 'withdrawn', key: step });
  loose.push({ character, time, step: isText ? undefined : press(character, control) });
  afterHandlers(() => {
    if (event.defaultPrevented && !isText) loose = [];
  });
}

/** Tab is a step when the page acts on it, or when it is all that takes the focus out of an edited field. */
function onTab(event: KeyboardEvent, key: string, control: Element | undefined): void {
  const edited = editedField() !== undefined;
  const picksSuggestion = control?.ariaExpanded === 'true';
  const gesture = gestureOf({ type: 'press', key, target: targetFor(control) });
  noteArrival();
  endEdit();
  afterHandlers(() => {
    if (!edited) return;
    reportGesture({ ...gesture, leavesField: !event.defaultPrevented && !picksSuggestion });
  });
}

/** Enter in a text area or an editor makes a new line, unless the page takes it to mean "send". */
function onEnterInText(event: KeyboardEvent, key: string, field: HTMLElement): void {
  const content = (): string => (field instanceof HTMLTextAreaElement ? field.value : field.innerHTML);
  const text = (): string => (field instanceof HTMLTextAreaElement ? field.value : field.textContent).trim();
  const before = { content: content(), text: text() };
  const gesture = gestureOf({ type: 'press', key, target: targetFor(field) });
  afterHandlers(() => {
    const brokeLine = content() !== before.content && text().length >= before.text.length;
    if (!event.defaultPrevented || brokeLine) return;
    reportGesture(gesture);
    endEdit();
  });
}

function onKeyInField(event: KeyboardEvent, key: string, field: HTMLElement): void {
  const multiline = !(field instanceof HTMLInputElement);
  if (multiline && /^(Shift\+)?Enter$/.test(key)) return onEnterInText(event, key, field);
  const stepsValue = isPicker(field) || field.matches('[type=number]');
  const movesInside = /(Arrow|Page)(Up|Down)$/.test(key) && (multiline || stepsValue) && field.ariaExpanded !== 'true';
  if (isEditingKey(key) || movesInside) touch(field, /Backspace|Delete/.test(key));
  else press(key, field);
}

/** Keys that change a native control, whose change is reported by itself. */
function worksControl(key: string, control: Element): boolean {
  if (control instanceof HTMLSelectElement) return !/^Control\+(?!a$)/.test(key);
  return isNativeToggle(control) && /^(Space|Arrow)/.test(key);
}

function onKeyOnSlider(key: string, handle: Element): void {
  const gesture = { ...gestureOf({ type: 'press', key, target: describe(handle) }), needsFocus: true };
  reportGesture(gesture);
  endEdit();
  endSlide(gesture);
}

export function onKeyDown(event: KeyboardEvent): void {
  const key = chordOf(event);
  const target = eventTarget(event);
  if (!key || !target || isBrowserShortcut(key)) return;
  if (picksSuggestion(event, key)) return;
  const control = controlAround(target);
  const slides = isSlider(target) && /^(Shift\+)?(Arrow\w+|Page\w+|Home|End)$/.test(key);
  touchSlider(slides ? target : undefined);
  if (slides) return onKeyOnSlider(key, target);
  if (control && isField(control) && isCodeEditor(control) && /^(Shift\+)?Tab$|^Enter$/.test(key)) {
    return touch(control, false);
  }
  const option = key === 'Enter' || (key === 'Space' && !isField(target)) ? activeOption(target) : undefined;
  if (option) {
    releaseHeldClick(option);
    endEdit();
    return chooseByKey(option);
  }
  if (/^(Shift\+)?Tab$/.test(key)) return onTab(event, key, control);
  const field = fieldOf(event);
  if (field) return onKeyInField(event, key, field);
  // A closed shadow root may hide a password field.
  const opaque = !control && target.localName.includes('-') && !target.shadowRoot;
  if (key === 'Control+c' || ((opaque || (control && isField(control))) && isEditingKey(key))) return;
  if (control && worksControl(key, control)) return;
  const clicks = key === 'Enter' || (key === 'Space' && !control?.matches('a'));
  if (clicks && control?.matches(clickedByEnter) && !isToggle(control)) {
    endEdit();
    return reportGesture({ ...gestureOf({ type: 'click', target: describe(control) }), needsFocus: true });
  }
  if (/^.$/u.test(key)) return onLooseCharacter(event, key, control);
  press(key, control);
}
