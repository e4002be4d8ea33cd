import type { ActionOf, Bounds, Target } from '@watch-and-learn/contracts';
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
import { boundsOf, closest, eventTarget } from '../dom.ts';
import type { Gesture } from '../protocol.ts';
import { sliderAt } from '../widgets/sliders.ts';
import { isWorkspace, offsetIn } from '../widgets/workspaces.ts';
import { drop, type Lift, lift } from './dragging.ts';
import { dropHeldClick, holdBareClick, holdFieldClick, releaseHeldClick } from './held-click.ts';
import { afterHovers } from './hovers.ts';
import { noteMoveInList } from './options.ts';
import { gestureOf, report, reportGesture } from './report.ts';
import { endSlide, touchSlider } from './sliding.ts';
import { editedField, endEdit, noteArrival } from './typing.ts';

interface Press {
  element: Element;
  gesture: Gesture;
  x: number;
  y: number;
  at: number;
  onSlider: boolean;
  /** Where the element was. */
  box: Bounds;
  lifted?: Lift;
  released?: boolean;
}

const buttons = ['left', 'middle', 'right'] as const;
const modifierKeys = ['Alt', 'Control', 'Meta', 'Shift'] as const;
const dragDistance = 12;
const doubleClickTime = 400;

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
  if (controlAround(element) || looksClickable(element) || element instanceof SVGElement) return false;
  if (closest(element, '[draggable=true]') || /move|grab/.test(getComputedStyle(element).cursor)) return false;
  const { width, height } = element.getBoundingClientRect();
  const large = width * height > (innerWidth * innerHeight) / 5 && !element.matches('canvas, img, video');
  return large || element.matches('html, body, main, form, fieldset, section');
}

/** Describing takes time, in which a page that times double clicks by itself would see two single ones. */
function justPressed(event: PointerEvent, element: Element): Target | undefined {
  const isSecond = pressBefore?.element === element && event.timeStamp - pressBefore.at < doubleClickTime;
  const action = isSecond ? pressBefore?.gesture.action : undefined;
  return action?.type === 'click' ? action.target : undefined;
}

function clickOf(event: PointerEvent, element: Element): ActionOf<'click'> {
  const modifiers = modifierKeys.filter((key) => event.getModifierState(key));
  return {
    type: 'click',
    target: justPressed(event, element) ?? afterHovers(element === document.documentElement ? document.body : element),
    button: event.button === 0 ? undefined : buttons[event.button],
    modifiers: modifiers.length > 0 ? modifiers : undefined,
    offset: isWorkspace(element) ? offsetIn(element, { x: event.clientX, y: event.clientY }) : undefined,
  };
}

/** Reported at the press, since a page may act on it, or leave, before the button is released. */
export function onPointerDown(event: PointerEvent): void {
  const hit = eventTarget(event);
  [pressBefore, press] = [press, undefined];
  if (!hit || event.button >= buttons.length || isOnScrollbar(event, hit)) return;
  const slider = event.button === 0 ? sliderAt(hit, { x: event.clientX, y: event.clientY }) : undefined;
  const element = clickedElement(hit);
  touchSlider(slider);
  noteMoveInList(undefined);
  const edited = editedField();
  if (element === edited?.field || isDisabled(element)) return;
  endEdit();
  const entersField = element instanceof HTMLSelectElement || isEditable(element);
  const bare = isBare(element) && !slider && event.button === 0;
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
  const click = clickOf(event, element);
  const gesture = gestureOf(toggles ? { type: 'check', target: click.target, checked } : click);
  press = {
    element,
    gesture,
    x: event.clientX,
    y: event.clientY,
    at: event.timeStamp,
    onSlider: !!slider,
    box: boundsOf(element),
  };
  reportGesture(gesture);
}

/** The page has not yet had this move, so what is pressed is still in its place. */
export function onTravel(event: MouseEvent): void {
  if (!press || press.released || press.onSlider || press.gesture.action.type !== 'click') return;
  const hasMoved = event.type === 'dragstart' || event.clientX !== press.x || event.clientY !== press.y;
  if (hasMoved && press.element.isConnected) press.lifted ??= lift(press.element, press.gesture, press);
}

/** A press that travels is a drag, unless it only slipped within what it pressed. */
export function onRelease(event: MouseEvent): void {
  if (!press || press.released) return;
  press.released = true;
  const { element, gesture, lifted, box } = press;
  const [x, y] = [event.clientX, event.clientY];
  const travelled = event.type !== 'pointerup' || Math.hypot(x - press.x, y - press.y) >= dragDistance;
  if (travelled) report({ kind: 'input', time: Date.now() });
  if (press.onSlider) return endSlide(gesture);
  const isWithin = x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
  const stayed = JSON.stringify(boundsOf(element)) === JSON.stringify(box);
  const selects = getSelection()?.isCollapsed === false && !controlAround(element) && !looksClickable(element);
  if (!lifted || !travelled || (isWithin && stayed && !selects && !isWorkspace(element))) return;
  drop(lifted, event.type === 'dragend' ? undefined : { x, y }, event.type === 'pointerup' && stayed);
}

export function onDoubleClick(): void {
  if (!press || press.onSlider || pressBefore?.gesture.action.type !== 'click') return;
  // The first click may have made the page draw the element anew.
  if (press.element !== pressBefore.element && pressBefore.element.isConnected) return;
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
