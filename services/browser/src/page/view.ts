import { boundsOf, isVisible, pathOf } from './dom.ts';
import type { Point, View, Viewport } from './protocol.ts';
import { secretBoxes } from './secret-fields.ts';
import { echoBoxes, toolbarBoxes } from './secret-texts.ts';

export function viewport(): Viewport {
  const scale = devicePixelRatio;
  // The window's border is as thick below the page as beside it; the rest is the toolbar above.
  const border = Math.max(0, (outerWidth - innerWidth * scale) / 2);
  return { x: screenX + border, y: screenY + outerHeight - innerHeight * scale - border, scale };
}

export function view(): View {
  const inPage = document.hidden ? [] : [...secretBoxes(), ...echoBoxes()];
  return { viewport: viewport(), secretBoxes: [...toolbarBoxes(), ...inPage] };
}

export interface FrameOwner {
  /** Where the frame's own coordinates begin. */
  offset: Point;
  visible: boolean;
  name?: string;
  path: string;
}

export function frameOwner(frame: Element): FrameOwner {
  const { x, y } = boundsOf(frame);
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return {
    offset: {
      x: x + frame.clientLeft + (parseFloat(paddingLeft) || 0),
      y: y + frame.clientTop + (parseFloat(paddingTop) || 0),
    },
    visible: isVisible(frame),
    name: frame.getAttribute('name') || frame.getAttribute('title') || undefined,
    path: pathOf(frame),
  };
}
