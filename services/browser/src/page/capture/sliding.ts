import type { Target } from '@watch-and-learn/contracts';
import { describe } from '../describe.ts';
import { handleOf } from '../handles.ts';
import type { Gesture } from '../protocol.ts';
import { Gauge } from '../widgets/sliders.ts';
import { gestureOf, report, reportGesture, whileSettling } from './report.ts';

/** All the presses, drags and keys in a row that work one slider. */
interface Slide {
  handle: Element;
  target: Target;
  gauge: Gauge;
  value: number | undefined;
}

let slide: Slide | undefined;

/** Before the page has had the input. Anything but a slider's handle ends the slide. */
export function touchSlider(handle: Element | undefined): void {
  if (handle === slide?.handle) return;
  const gauge = handle && new Gauge(handle);
  slide = gauge && { handle, gauge, target: describe(handle), value: gauge.read() };
}

/** The step is the value that the slider comes to, in place of the gesture that brought it there. */
export function endSlide(gesture: Gesture): void {
  const current = slide;
  if (!current) return;
  let replaced = false;
  whileSettling(() => {
    const value = current.gauge.read();
    if (value === undefined) return;
    if (!replaced) report({ kind: 'withdrawn', key: gesture.key });
    replaced = true;
    if (value === current.value) return;
    current.value = value;
    const setting = gestureOf({ type: 'type', target: current.target, value: String(value) });
    reportGesture({ ...setting, key: `slider ${handleOf(current.handle)}`, since: gesture.since });
  });
}
