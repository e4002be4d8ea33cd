import { closest, lineage } from './dom.ts';
import type { PageText } from './protocol.ts';
import { isLayoutCell } from './tables.ts';

const errorName = /(^|[^a-z])(err|errors?|errorlist|invalid|fail|failed|failure|danger|negative|critical)([^a-z]|$)/;
const successName = /(^|[^a-z])(success|succeeded|positive)([^a-z]|$)/;
/** A badge or a button is red for what it stands for, and not because something went wrong. */
const emblemName = /(^|[^a-z])(badge|chip|pill|tag|btn|button|(no|without)[-_]errors?)([^a-z]|$)/;
const namingAttributes = ['class', 'id', 'data-type', 'data-variant', 'data-status', 'data-severity', 'variant'];
const messageArea = 'form, dialog, [role=dialog], [role=alert], [role=status], [aria-live], [class*=toast i]';
/** More text than this is a region of the page, and no message. */
const longestMessage = 400;
const deepestMessage = 5;

function namesOf(element: Element): string {
  const names = namingAttributes.map((attribute) => element.getAttribute(attribute) ?? '').join(' ');
  // A utility class such as `invalid:border-red-500` names a state that the element may never be in.
  return names
    .replace(/\S*:\S*/g, '')
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .toLowerCase();
}

type Hue = 'red' | 'green' | undefined;

let palette: OffscreenCanvasRenderingContext2D | null | undefined;
const hues = new Map<string, Hue>();

/** Painting it is the one way to read every colour space that CSS has. */
function hueOf(colour: string): Hue {
  palette ??= new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!hues.has(colour) && palette) {
    palette.clearRect(0, 0, 1, 1);
    palette.fillStyle = colour;
    palette.fillRect(0, 0, 1, 1);
    const [red = 0, green = 0, blue = 0, alpha = 0] = palette.getImageData(0, 0, 1, 1).data;
    const lead = red - Math.max(green, blue);
    const isRed = lead >= (red > 235 ? 12 : 45) && Math.abs(green - blue) < lead * 0.45;
    const isGreen = green - Math.max(red, blue) >= (green > 225 ? 12 : 30);
    hues.set(colour, alpha <= 10 ? undefined : isRed ? 'red' : isGreen ? 'green' : undefined);
  }
  return hues.get(colour);
}

/** The element, and those around it that hold little more than a message. */
function wrappersOf(holder: Element): Element[] {
  const line = lineage(holder).slice(0, deepestMessage);
  const end = line.findIndex(
    (each) =>
      each.matches('body, main, form') || each.childElementCount > 10 || each.textContent.length > longestMessage,
  );
  return end < 0 ? line : line.slice(0, end);
}

export function isMarkedInvalid(field: Element): boolean {
  return field.ariaInvalid === 'true' || field.matches('.is-invalid, .invalid, .error');
}

/** What markup and colour say about a line, whatever its language. */
export function toneOf(holder: Element): PageText['tone'] {
  if (closest(holder, 'a[href], button, [role=button], [role=menuitem], [role=tab], nav')) return undefined;
  const cell = closest(holder, 'td, li, [role=row]');
  const isData = cell && !isLayoutCell(cell) && !closest(holder, `${messageArea}, [class*=error i]`);
  if (isData) return undefined;
  const wrappers = wrappersOf(holder);
  for (const names of wrappers.map(namesOf)) {
    if (errorName.test(names)) return emblemName.test(names) ? undefined : 'error';
    if (successName.test(names)) return emblemName.test(names) ? undefined : 'success';
  }
  const colours = [
    ...[holder, ...holder.children].slice(0, 2).flatMap((each) => {
      return each.textContent.trim() === holder.textContent.trim() ? getComputedStyle(each).color : [];
    }),
    ...wrappers.slice(0, 3).map((each) => getComputedStyle(each).backgroundColor),
  ].map(hueOf);
  if (colours.includes('red')) return 'red';
  if (closest(holder, '[role=alert], [role=alertdialog], [aria-live=assertive]')) return 'urgent';
  return colours.find(Boolean);
}
