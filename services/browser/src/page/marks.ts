import type { Target } from '@watch-and-learn/contracts';
import { marksOf } from './matching/conditions.ts';

const pictureAttributes = ['src', 'href', 'xlink:href', 'd', 'data-icon', 'data-testid', 'icon', 'name'];
const passingState = /hover|focus|active|ripple/i;

/** What names the picture inside an element. */
export function iconOf(element: Element): string[] | undefined {
  const parts = [...element.querySelectorAll('*')].slice(0, 4);
  const names = parts.flatMap((part) => [
    ...part.classList,
    ...pictureAttributes.flatMap((name) => part.getAttribute(name)?.slice(-60) ?? []),
  ]);
  return names.length > 0 ? [...new Set(names)].slice(0, 16) : undefined;
}

/** A long value by its length and its middle, since pictures of one set begin and end alike. */
function digest(value: string): string {
  return value.length > 60 ? `${value.length}:${value.slice(value.length / 2 - 25, value.length / 2 + 25)}` : value;
}

function paintOf(part: Element, pseudo?: string): string[] {
  const { content, backgroundImage, backgroundPosition, maskImage } = getComputedStyle(part, pseudo);
  const images = [backgroundImage, maskImage].filter((image) => image.startsWith('url('));
  return [
    ...(pseudo && /^".+"/.test(content) ? [content] : []),
    ...images.map((image) => `${digest(image.replace(/https?:[^"]*\//, ''))} ${backgroundPosition}`),
  ];
}

/** What is drawn in an element: paths, small pictures, and what style sheets put there. */
export function drawingOf(element: Element): string[] | undefined {
  const parts = [element, ...element.querySelectorAll('*')].slice(0, 8);
  const strokes = parts.flatMap((part) => {
    const isIcon = part.matches('use, img') && part.getBoundingClientRect().width <= 48;
    const names = isIcon ? ['src', 'href', 'xlink:href'] : element instanceof SVGGElement ? [] : ['d', 'points'];
    const values = names.flatMap((name) => part.getAttribute(name) ?? []).map(digest);
    return [...values, ...paintOf(part), ...paintOf(part, '::before'), ...paintOf(part, '::after')];
  });
  return strokes.length > 0 ? [...new Set(strokes)].slice(0, 8) : undefined;
}

/** What tells an element from its `peers` in a row. `elsewhere` are its twins in other rows. */
export function tellingMarks(target: Target, peers: Target[], elsewhere: Target[]): string[] | undefined {
  const has = (other: Target, mark: string): boolean => marksOf(other).includes(mark);
  // A field's classes mostly say what state it is in.
  const looks = ['input', 'select', 'textarea'].includes(target.tag) ? [] : marksOf({ ...target, row: undefined });
  const marks = looks.filter(
    (mark) =>
      !passingState.test(mark) &&
      peers.some((peer) => !has(peer, mark)) &&
      (elsewhere.length === 0 || elsewhere.some((twin) => has(twin, mark))),
  );
  const cell = target.row?.cell;
  const alike = peers.filter((peer) => marks.every((mark) => has(peer, mark)));
  if (cell && alike.some((peer) => !has(peer, cell))) marks.push(cell);
  return marks.length > 0 ? marks : undefined;
}
