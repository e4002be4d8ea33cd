import { isVisible, lineage } from '../dom.ts';
import type { Gesture } from '../protocol.ts';
import { reportGesture } from './report.ts';

/** A click on a field or on bare page, which is a step only if it opens or closes something. */
interface HeldClick {
  gesture: Gesture;
  element: Element;
  observer: MutationObserver;
  changed: Set<Node>;
}

let held: HeldClick | undefined;

export function dropHeldClick(): void {
  held?.observer.disconnect();
  held = undefined;
}

function hold(gesture: Gesture, element: Element, onChange?: () => void): void {
  dropHeldClick();
  const changed = new Set<Node>();
  const observer = new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records) {
      for (const node of type === 'attributes' ? [target] : addedNodes) changed.add(node);
    }
    onChange?.();
  });
  const watched = { subtree: true, childList: true, attributeFilter: ['class', 'style', 'hidden', 'open'] };
  for (const root of new Set([document, element.getRootNode()])) observer.observe(root, watched);
  held = { gesture, element, observer, changed };
}

export function holdFieldClick(gesture: Gesture, field: Element): void {
  hold(gesture, field);
}

export function holdBareClick(gesture: Gesture, element: Element): void {
  hold(gesture, element, () => {
    if (Date.now() - gesture.time < 400) reportGesture(gesture);
    dropHeldClick();
  });
}

export function reportHeldClick(): void {
  if (held) reportGesture(held.gesture);
  dropHeldClick();
}

/** Before the next step: reports the click if it revealed `next`, or anything at all when a key comes next. */
export function releaseHeldClick(next?: Element): void {
  if (!held) return;
  const { gesture, element, changed } = held;
  const around = lineage(element);
  const revealed = [...changed].filter((node) => node instanceof Element && isVisible(node));
  const mattered = next
    ? lineage(next).some(
        (each) => revealed.includes(each) && !(around.includes(each) && each.matches('html, body, form')),
      )
    : revealed.some((node) => !around.includes(node as Element));
  if (mattered && next !== element) reportGesture(gesture);
  dropHeldClick();
}
