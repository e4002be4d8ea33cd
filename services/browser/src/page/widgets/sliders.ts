import type { Bounds } from '@watch-and-learn/contracts';
import { boundsOf, isVisible, lineage } from '../dom.ts';
import type { Point } from '../protocol.ts';
import { afterDrawing } from './drawing.ts';

const byRole = '[role=slider]:not(input)';
const byClass = '[class*=slider i]:is([class*=handle i], [class*=thumb i])';
const largestHandle = 48;
/** How far beside its track a press still works a slider. */
const slack = 10;

/** The handle of a slider that the page draws itself. */
export function isSlider(element: Element): boolean {
  if (element.matches(byRole)) return true;
  if (!element.matches(byClass) || getComputedStyle(element).position !== 'absolute') return false;
  const { width, height } = boundsOf(element);
  return Math.max(width, height) <= largestHandle && !element.parentElement?.closest(byRole);
}

function middleOf({ x, y, width, height }: Bounds): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

function holds({ x, y, width, height }: Bounds, point: Point): boolean {
  return point.x >= x - slack && point.x <= x + width + slack && point.y >= y - slack && point.y <= y + height + slack;
}

function trackOf(handle: Element): Element {
  const isTrack = (element: Element): boolean => {
    const { width, height } = boundsOf(element);
    const isLong = Math.max(width, height) > Math.max(largestHandle, 2 * Math.min(width, height));
    return isLong && isVisible(element) && holds(boundsOf(element), middleOf(boundsOf(handle)));
  };
  return lineage(handle).slice(0, 5).find(isTrack) ?? handle;
}

/** The handle that a press moves: the nearest one on the track that is pressed. */
export function sliderAt(hit: Element, point: Point): Element | undefined {
  const line = lineage(hit).slice(0, 5);
  const distance = (handle: Element): number => {
    const { x, y } = middleOf(boundsOf(handle));
    return Math.hypot(x - point.x, y - point.y);
  };
  const near = [...(line.at(-1)?.querySelectorAll(`${byRole}, ${byClass}`) ?? [])];
  return (
    line.findLast(isSlider) ??
    near
      .filter((handle) => isSlider(handle) && holds(boundsOf(trackOf(handle)), point))
      .sort((one, other) => distance(one) - distance(other))[0]
  );
}

function declared(handle: Element, name: 'now' | 'min' | 'max'): number | undefined {
  const attribute = `aria-value${name}`;
  const text = handle.getAttribute(attribute) ?? handle.querySelector(`[${attribute}]`)?.getAttribute(attribute);
  return text && Number.isFinite(Number(text)) ? Number(text) : undefined;
}

function numbersIn(scope: Element): number[] {
  const fields = [...scope.querySelectorAll('input:not([type=password])')] as HTMLInputElement[];
  const text = [scope instanceof HTMLElement ? scope.innerText : '', ...fields.map(({ value }) => value)].join(' ');
  return (text.match(/(?<![\d.])-?\d+(,\d{3})*(\.\d+)?/g) ?? []).map((figure) => Number(figure.replaceAll(',', '')));
}

/** Reads a slider's value. One that declares none has it in the nearest number on the page that moves with it. */
export class Gauge {
  readonly #handle: Element;
  readonly #scopes: { scope: Element; numbers: number[] }[];
  #readout: { scope: Element; index: number } | undefined;

  constructor(handle: Element) {
    this.#handle = handle;
    const around = declared(handle, 'now') === undefined ? lineage(handle).slice(0, 7) : [];
    this.#scopes = around.map((scope) => ({ scope, numbers: numbersIn(scope) }));
  }

  read(): number | undefined {
    for (const { scope, numbers } of this.#readout ? [] : this.#scopes) {
      const index = numbersIn(scope).findIndex((number, at) => number !== numbers[at]);
      if (index >= 0) this.#readout ??= { scope, index };
    }
    return this.#readout ? numbersIn(this.#readout.scope)[this.#readout.index] : declared(this.#handle, 'now');
  }
}

export interface SliderState {
  track: Bounds;
  now?: number;
  min?: number;
  max?: number;
}

const gauges = new WeakMap<Element, Gauge>();

/** To be called before the slider is moved. */
export function gaugeSlider(handle: Element): SliderState {
  gauges.set(handle, new Gauge(handle));
  const [now, min, max] = (['now', 'min', 'max'] as const).map((name) => declared(handle, name));
  return { track: boundsOf(trackOf(handle)), now, min, max };
}

export async function readSlider(handle: Element): Promise<number | undefined> {
  await afterDrawing();
  return gauges.get(handle)?.read();
}
