import { lineage } from './dom.ts';

const shapes = 'rect, circle, ellipse, path, polygon, polyline, line, image, use';

function areaOf(element: Element): number {
  const { width, height } = element.getBoundingClientRect();
  return width * height;
}

function hasWords(element: Element): boolean {
  return [...element.querySelectorAll('text, foreignObject')].some((each) => each.textContent.trim());
}

/** A group that only places a box's words is not a second box with those words. */
export function isMereCaption(element: Element): boolean {
  return element instanceof SVGGElement && !element.querySelector(shapes);
}

function isBox(element: Element): boolean {
  const isSmall = (): boolean => areaOf(element) < (innerWidth * innerHeight) / 5;
  return element instanceof SVGGElement && hasWords(element) && !isMereCaption(element) && isSmall();
}

/** In a drawing with words, such as a flow chart: the box that was hit, or a small part of it such as a port. */
export function diagramPart(hit: Element): Element | undefined {
  const line = lineage(hit);
  const box = line.find(isBox);
  if (!box) return hit.closest('text') ?? undefined;
  const part = line[line.indexOf(box) - 1];
  return part && !part.textContent.trim() && areaOf(part) < areaOf(box) / 4 ? part : box;
}
