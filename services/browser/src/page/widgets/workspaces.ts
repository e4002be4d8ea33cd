import { boundsOf, lineage } from '../dom.ts';
import type { Point } from '../protocol.ts';

export function isRoomy(element: Element): boolean {
  const { width, height } = boundsOf(element);
  return width >= 200 && height >= 100;
}

/** A canvas or a drawing, unlike an icon: where it is pressed matters. */
export function isWorkspace(element: Element): boolean {
  return element.matches('canvas, svg') && isRoomy(element);
}

/** From its top left corner, as it is before any scrolling. */
export function offsetIn(element: Element, { x, y }: Point): Point {
  const box = boundsOf(element);
  return { x: Math.round(x - box.x + element.scrollLeft), y: Math.round(y - box.y + element.scrollTop) };
}

/** Where that offset is in the window, once it has been scrolled into view. Nothing if the element is too small. */
export function pointIn(element: Element, offset: Point): Point | undefined {
  const point = (): Point => {
    const { x, y } = boundsOf(element);
    return { x: x + offset.x - element.scrollLeft, y: y + offset.y - element.scrollTop };
  };
  for (const frame of lineage(element)) {
    const box = frame === document.documentElement ? new DOMRect(0, 0, innerWidth, innerHeight) : boundsOf(frame);
    const beyond = (at: number, start: number, size: number): number =>
      at < start || at >= start + size ? at - start - size / 2 : 0;
    const { x, y } = point();
    frame.scrollBy({ left: beyond(x, box.x, box.width), top: beyond(y, box.y, box.height), behavior: 'instant' });
  }
  const [{ x, y, width, height }, found] = [boundsOf(element), point()];
  return found.x <= x + width && found.y <= y + height ? found : undefined;
}
