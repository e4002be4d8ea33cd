import { controlAround, controlSelector, isDisabled, isField, isShown, looksClickable } from './controls.ts';
import { outline } from './outline.ts';
import { allElements, elementAt, isVisible, lineage } from './dom.ts';
import { dialogs } from './groups.ts';
import { handleOf } from './handles.ts';
import { addressOf } from './matching/anchors.ts';
import { captionOf } from './matching/conditions.ts';
import { actsOf } from './matching/icons.ts';
import { isInput } from './matching/kinds.ts';
import { isAboutCookies, type Notice, type NoticeControl, onlyDismisses } from './matching/notices.ts';
import { atBlocks, textRuns } from './texts.ts';

export interface Overlay extends Notice<NoticeControl & { handle: number }> {
  /** The frames in it, which may hold all of its words and controls. */
  frames: number[];
}

const mostControls = 40;
const shares = [0.02, 0.2, 0.35, 0.5, 0.65, 0.8, 0.98];

function staysOnTop(element: Element): boolean {
  return element.matches(`${dialogs}, :popover-open`) || /fixed|sticky/.test(getComputedStyle(element).position);
}

/** What floats with `hit` in it, and not `below`. */
function layerOf(hit: Element, below: Element[]): Element | undefined {
  const line = lineage(hit).filter((each) => !below.includes(each) && !each.matches('html, body'));
  return line.findLast(staysOnTop) ?? line.findLast((each) => getComputedStyle(each).position === 'absolute');
}

function controlOf(element: Element): Overlay['controls'] {
  const target = outline(element);
  if (isInput(target)) return [];
  const address = addressOf(target);
  const names = [element.className, element.id, ...(target.icon ?? []), ...element.getAttributeNames()].join(' ');
  const isCross = /close|dismiss/i.test(names) || actsOf(target).includes('close');
  const caption = captionOf(target) || (isCross ? 'Close' : '');
  return [{ handle: handleOf(element), caption, leaves: address !== undefined && !address.startsWith('#') }];
}

function read(layer: Element): Overlay {
  const parts = allElements().filter((each) => lineage(each).includes(layer) && isShown(each));
  const isBare = (each: Element): boolean => each !== layer && looksClickable(each) && !controlAround(each);
  const controls = parts
    .filter((each) => each.matches(controlSelector) || (isBare(each) && each.textContent.trim().length < 40))
    .filter((each) => !isDisabled(each))
    .slice(0, mostControls);
  const isCaption = (holder: Element): boolean =>
    lineage(holder).some((each) => controls.includes(each) && !each.matches('a[href]:not([href^="#"])'));
  const texts = textRuns(layer, atBlocks, 60).flatMap(({ text, holder }) => (isCaption(holder) ? [] : [text]));
  const frames = parts.filter((each) => each.matches('iframe'));
  const titles = [layer, ...frames].flatMap((each) => each.ariaLabel ?? each.getAttribute('title') ?? []);
  return {
    text: [...texts, ...titles].join(' '),
    controls: controls.flatMap(controlOf),
    fields: parts
      .filter((each) => isField(each) || each.matches('select'))
      .map((each) => each.getAttribute('type') ?? 'text'),
    frames: frames.map(handleOf),
  };
}

export function isInert(element: Element): boolean {
  const line = lineage(element);
  const modals = allElements().filter((each) => each.matches(':modal'));
  return (
    line.some((each) => each.hasAttribute('inert')) ||
    (modals.length > 0 && !modals.some((each) => line.includes(each)))
  );
}

function layersInView(below: Element[]): Element[] {
  const hits = shares.flatMap((x) => shares.flatMap((y) => elementAt(innerWidth * x, innerHeight * y) ?? []));
  const declared = allElements().filter((each) => each.matches(dialogs) && isVisible(each));
  return [...new Set([...hits, ...declared].flatMap((hit) => layerOf(hit, below) ?? []))];
}

/** What floats over the element. Behind a bare backdrop, or on a page made inert, that is whatever is still on top. */
export function overlaysOver(element: Element): Overlay[] {
  const line = lineage(element);
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const middle = (from: number, to: number, size: number): number => (Math.max(from, 0) + Math.min(to, size)) / 2;
  const hit = elementAt(middle(left, right, innerWidth), middle(top, bottom, innerHeight));
  const layer = hit && !lineage(hit).includes(element) ? layerOf(hit, line) : undefined;
  const cover = layer && read(layer);
  if (cover && (cover.text || cover.controls.length + cover.frames.length > 0)) return [cover];
  return cover || isInert(element) ? layersInView(line).map(read) : [];
}

/** For a wall that hides the page's content until it is answered. */
export function cookieWalls(): Overlay[] {
  const layers = layersInView([]);
  const isContent = (each: Element): boolean => !lineage(each).some((around) => layers.includes(around));
  const content = allElements().filter((each) => each.matches(controlSelector) && isShown(each) && isContent(each));
  return content.length > 0
    ? []
    : layers.map(read).filter(({ text, frames }) => isAboutCookies(text) || frames.length > 0);
}

/** A frame's whole document, when the frame is part of an overlay. */
export function readAsOverlay(): Overlay {
  return read(document.documentElement);
}

/** Whether anything has been typed, ticked or chosen here that loading the page again would lose. */
export function holdsEntries(): boolean {
  return allElements().some((each) => {
    if (each instanceof HTMLOptionElement) return each.selected && !each.defaultSelected && each.index > 0;
    if (each instanceof HTMLInputElement && /checkbox|radio/.test(each.type))
      return each.checked !== each.defaultChecked;
    return (
      (each instanceof HTMLInputElement || each instanceof HTMLTextAreaElement) && each.value !== each.defaultValue
    );
  });
}

export function dismissesNotice(element: Element): boolean {
  const line = lineage(element)
    .slice(1)
    .filter((each) => each.getElementsByTagName('*').length < 300);
  const floating = line.find((each) => staysOnTop(each) || (top !== self && each.matches('body')));
  // A cookie bar may also stand in the page's flow.
  const notice = floating ?? line.slice(0, 4).find((each) => isAboutCookies(each.textContent));
  if (!notice) return false;
  const overlay = read(notice);
  const control = overlay.controls.find(({ handle }) => handle === handleOf(element));
  return control !== undefined && onlyDismisses(overlay, control);
}
