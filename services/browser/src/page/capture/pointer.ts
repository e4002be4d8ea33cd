import type { ActionOf } from '@watch-and-learn/contracts';
import {
  clickedElement,
  controlAround,
  isChecked,
  isDisabled,
  isEditable,
  isNativeToggle,
  isToggle,
  looksClickable,
} from '../controls.ts';
import { describe } from '../describe.ts';
import { elementAt, eventTarget } from '../dom.ts';
import type { Gesture } from '../protocol.ts';
import { dropHeldClick, holdBareClick, holdFieldClick, releaseHeldClick } from './held-click.ts';
import { gestureOf, report, reportGesture } from './report.ts';
import { editedField, endEdit, noteArrival } from './typing.ts';

interface Press {
  element: Element;
  gesture: Gesture;
  x: number;
  y: number;
}

const buttons = ['left', 'middle', 'right'] as const;
const modifierKeys = ['Alt', 'Control', 'Meta', 'Shift'] as const;
const dragDistance = 12;

let press: Press | undefined;
let pressBefore: Press | undefined;

function isOnScrollbar(event: PointerEvent, element: Element): boolean {
  if (element === document.documentElement) {
    return event.clientX >= element.clientWidth || event.clientY >= element.clientHeight;
  }
  const scrolls = element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth;
  return (
    scrolls && element.clientWidth > 0 && (event.offsetX > element.clientWidth || event.offsetY > element.clientHeight)
  );
}

function isBare(element: Element): boolean {
  if (controlAround(element) || looksClickable(element)) return false;
  const { width, height } = element.getBoundingClientRect();
  const large = width * height > (innerWidth * innerHeight) / 5 && !element.matches('canvas, img, svg, video');
  return large || element.matches('html, body, main, form, fieldset, section');
}

function clickOf(event: PointerEvent, element: Element): ActionOf<'click'> {
  const modifiers = modifierKeys.filter((key) => event.getModifierState(key));
  return {
    type: 'click',
    target: describe(element === document.documentElement ? document.body : element),
    button: event.button === 0 ? undefined : buttons[event.button],
    modifiers: modifiers.length > 0 ? modifiers : undefined,
  };
}

/** Reported at the press, since a page may act on it, or leave, before the button is released. */
export function onPointerDown(event: PointerEvent): void {
  const hit = eventTarget(event);
  [pressBefore, press] = [press, undefined];
  if (!hit || event.button >= buttons.length || isOnScrollbar(event, hit)) return;
  const element = clickedElement(hit);
  const edited = editedField();
  if (element === edited?.field || isDisabled(element)) return;
  endEdit();
  const entersField = element instanceof HTMLSelectElement || isEditable(element);
  const bare = isBare(element) && event.button === 0;
  // Many pages save a field when it is left, which a replay does with Tab.
  if (edited && (entersField || bare)) {
    reportGesture({ ...gestureOf({ type: 'press', key: 'Tab', target: edited.target }), leavesField: true });
  }
  if (entersField) noteArrival();
  if (element instanceof HTMLSelectElement) return dropHeldClick();
  if (bare) return edited ? dropHeldClick() : holdBareClick(gestureOf(clickOf(event, element)), element);
  if (entersField) {
    releaseHeldClick(element);
    return holdFieldClick(gestureOf(clickOf(event, element)), element);
  }
  releaseHeldClick(element);
  const checked = element.matches('[type=radio], [role=radio]') || !isChecked(element);
  const toggles = isToggle(element) && event.button === 0;
  const gesture = gestureOf(toggles ? { type: 'check', target: describe(element), checked } : clickOf(event, element));
  press = { element, gesture, x: event.clientX, y: event.clientY };
  reportGesture(gesture);
}

/** A press that travels is a drag, or selects text, which is no step. */
export function onRelease(event: MouseEvent): void {
  if (!press || Math.hypot(event.clientX - press.x, event.clientY - press.y) < dragDistance) return;
  const { element, gesture } = press;
  const hit = elementAt(event.clientX, event.clientY);
  const destination = hit && clickedElement(hit);
  if (event.type !== 'drop' && getSelection()?.isCollapsed === false && !controlAround(element)) {
    report({ kind: 'withdrawn', key: gesture.key });
  } else if (destination && destination !== element && gesture.action.type === 'click') {
    const action = { type: 'drag', target: gesture.action.target, destination: describe(destination) } as const;
    reportGesture({ ...gesture, action, time: Date.now() });
  }
}

export function onDoubleClick(): void {
  if (!press || press.element !== pressBefore?.element || pressBefore.gesture.action.type !== 'click') return;
  report({ kind: 'withdrawn', key: press.gesture.key });
  reportGesture({ ...pressBefore.gesture, action: { ...pressBefore.gesture.action, count: 2 }, time: Date.now() });
}

/** A checkbox or radio button worked by keyboard gets a click with no press before it. */
export function onClickByKey(event: MouseEvent): void {
  const element = eventTarget(event) ?? null;
  if (!isNativeToggle(element)) return;
  endEdit();
  reportGesture(gestureOf({ type: 'check', target: describe(element), checked: element.checked }));
}
