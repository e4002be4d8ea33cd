import { controlAround, isDisabled, isField, isShown, labelsOf, standInsOf } from './controls.ts';
import { elementAt, isVisible, lineage } from './dom.ts';
import { captionFor } from './find.ts';
import type { Aim, Point } from './protocol.ts';
import { frameOwner } from './view.ts';

/** Fractions of an element's box: the middle first. */
const spots = [
  [0.5, 0.5],
  [0.15, 0.5],
  [0.85, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.02, 0.02],
  [0.98, 0.98],
] as const;

function pointsOn(element: Element): Point[] {
  return [...element.getClientRects()].flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    return width > 0 && height > 0 ? spots.map(([x, y]) => ({ x: left + width * x, y: top + height * y })) : [];
  });
}

/** Whether a click there reaches the element, and no other control inside it. */
export function reaches(element: Element, { x, y }: Point): boolean {
  const hit = elementAt(x, y);
  if (!hit) return false;
  const control = controlAround(hit);
  if (control === element) return true;
  return lineage(hit).includes(element) && (!control || lineage(element).includes(control));
}

function freePoint(element: Element): Point | undefined {
  return [element, ...standInsOf(element)].flatMap(pointsOn).find((point) => reaches(element, point));
}

function obstacleAt(point: Point | undefined): Aim {
  const hit = point && elementAt(point.x, point.y);
  return { obstacle: hit ? `it is covered by ${captionFor(hit)}` : 'it is outside the window' };
}

/** A tab in the background draws no frames. */
function nextFrame(): Promise<unknown> {
  return new Promise((resolve) => {
    requestAnimationFrame(resolve);
    setTimeout(resolve, 100);
  });
}

/** The second frame begins once the first has been handed over to be shown. */
export async function drawn(): Promise<void> {
  if (!document.hidden) await nextFrame().then(nextFrame);
}

function isSliding(element: Element): boolean {
  const around = lineage(element);
  return document.getAnimations().some(({ effect, playState }) => {
    if (!(effect instanceof KeyframeEffect) || !effect.target || playState !== 'running') return false;
    const moves = effect.getKeyframes().some((frame) => Object.keys(frame).some((key) => movingProperty.test(key)));
    return moves && around.includes(effect.target) && effect.getComputedTiming().endTime !== Infinity;
  });
}
const movingProperty = /transform$|translate|scale|^(top|left|right|bottom|margin)|height|width/i;

function surfaceOf(element: Element): Element {
  return [element, ...labelsOf(element)].find(isVisible) ?? element;
}

function needsScrolling(element: Element): boolean {
  const { top, bottom } = surfaceOf(element).getBoundingClientRect();
  const cutOff = (top < 0 || bottom > innerHeight) && bottom - top < innerHeight;
  return cutOff || !freePoint(element);
}

function unusable(element: Element): Aim | undefined {
  if (!isShown(element)) return { obstacle: 'it is hidden' };
  return isDisabled(element) ? { obstacle: 'it is disabled' } : undefined;
}

function aimNow(element: Element): Aim {
  if (isSliding(element)) return { obstacle: 'it is still moving' };
  const point = freePoint(element);
  return point ? { point } : obstacleAt(pointsOn(surfaceOf(element))[0]);
}

/** As `aim`, if that would leave the page as it is. */
export function aimInPlace(element: Element): Aim | undefined {
  return needsScrolling(element) ? undefined : (unusable(element) ?? aimNow(element));
}

/** Brings the element into view and finds a point on it that nothing covers. */
export async function aim(element: Element, centre: boolean): Promise<Aim> {
  const refusal = unusable(element);
  if (refusal) return refusal;
  const surface = surfaceOf(element);
  if (centre || needsScrolling(element)) {
    surface.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
    await nextFrame();
  }
  // A bar that sticks to the window may cover its middle, or the page may not scroll that far.
  for (const block of ['start', 'end', 'center'] as const) {
    if (!freePoint(element)) surface.scrollIntoView({ block, inline: 'nearest', behavior: 'instant' });
  }
  return element.isConnected ? aimNow(element) : { gone: true };
}

/** Editors lay their own drawing over the field that takes the keys, so such a field cannot be clicked. */
export function isBehindItsEditor(element: Element): boolean {
  const [point] = pointsOn(element);
  const hit = point && elementAt(point.x, point.y);
  const wrapper = lineage(element)
    .slice(1, 3)
    .findLast((each) => !each.matches('html, body, form, main'));
  if (!isField(element) || !hit || !wrapper || controlAround(hit)) return false;
  return lineage(hit).includes(wrapper) && wrapper.querySelectorAll('input, textarea, button').length <= 1;
}

/** Carries a point out of a frame into the document around it. */
export function aimThrough(frame: Element, inner: Point): Aim {
  const { offset } = frameOwner(frame);
  const point = { x: inner.x + offset.x, y: inner.y + offset.y };
  return elementAt(point.x, point.y) === frame ? { point } : obstacleAt(point);
}
