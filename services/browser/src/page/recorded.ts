/** Finds an element of a Chrome DevTools recording, which has selectors and at most a name to go by. */
import type { Target } from '@watch-and-learn/contracts';
import { computeAccessibleName } from 'dom-accessibility-api';
import { controlAround, controlSelector, isField, isShown } from './controls.ts';
import { describe } from './describe.ts';
import { allElements, lineage } from './dom.ts';
import type { Found } from './find.ts';
import { handleOf } from './handles.ts';
import { isWordingSlotted, type Sought } from './matching/conditions.ts';
import { essence, fold } from './matching/words.ts';
import { outline } from './outline.ts';

type Root = Document | ShadowRoot | Element;

function query(root: Root, selector: string): Element[] {
  if (selector.startsWith('xpath/')) {
    const found = document.evaluate(selector.slice(6), root, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    const nodes = Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index));
    return nodes.filter((node) => node instanceof Element);
  }
  if (!selector.startsWith('pierce/')) return [...root.querySelectorAll(selector)];
  const reached = root instanceof Element ? [...root.querySelectorAll('*')] : allElements(root);
  return reached.filter((element) => element.matches(selector.slice(7)));
}

function follow(chain: string[]): Element[] {
  try {
    return chain.reduce<Element[]>(
      (outer, selector, index) =>
        index === 0 ? query(document, selector) : outer.flatMap((each) => query(each.shadowRoot ?? each, selector)),
      [],
    );
  } catch {
    // One that this browser cannot read leaves the others.
    return [];
  }
}

function isCalled(element: Element, name: string): boolean {
  const own = outline(element);
  return [own.name, own.placeholder, computeAccessibleName(element)].some((text) => fold(text ?? '') === fold(name));
}

function says(element: Element, sought: Sought): boolean {
  const { name, text = '' } = sought.target;
  if (name !== undefined) return isCalled(element, name);
  // Chrome keeps only the start of a long text. A value must be all of it.
  const isCut = !isWordingSlotted(sought) && text.length >= 12;
  return isCut ? fold(element.textContent).includes(fold(text)) : fold(element.textContent) === fold(text);
}

/** All that say what the target said, and of each nest the innermost. */
function byCaption(sought: Sought, pointedAt: Element[]): Element[] {
  const { name, role, text = '' } = sought.target;
  const words = essence(name ?? text);
  const mayFit = (element: Element): boolean =>
    pointedAt.includes(element) ||
    element.matches(`${controlSelector}, [role], [aria-label], [title], img`) ||
    (element.childElementCount < 5 && essence(element.textContent).includes(words));
  const fitting = allElements().filter(
    (element) =>
      mayFit(element) &&
      isShown(element) &&
      says(element, sought) &&
      (!role || !name || outline(element).role === role),
  );
  const controls = fitting.filter((element) => element.matches(controlSelector));
  const likely = controls.length > 0 && !fitting.some((each) => pointedAt.includes(each)) ? controls : fitting;
  return likely.filter((element) => !likely.some((inner) => inner !== element && element.contains(inner)));
}

function isWithin(element: Element, { recorded }: Target): boolean {
  const around = lineage(element).slice(1);
  return (recorded?.within ?? []).every((name) => around.some((each) => isCalled(each, name)));
}

/** A name is a hard condition. The selectors only choose among those that have it, and never for a parameter. */
function elementsFor(sought: Sought): Element[] {
  const { target } = sought;
  const lists = (target.recorded?.selectors ?? []).map((chain) =>
    follow(chain).filter(
      (element) => (isShown(element) || element.matches('[type=file]')) && isWithin(element, target),
    ),
  );
  const pointedAt = lists.find(({ length }) => length === 1) ?? lists.find(({ length }) => length > 1) ?? [];
  if (target.name === undefined && target.text === undefined) return pointedAt;
  // The text that Chrome notes for a field is what it held.
  const isBare = (element: Element): boolean =>
    element.matches('[type=file]') ||
    (target.name === undefined && (isField(element) || element.matches('input, select')));
  if (!isWordingSlotted(sought) && pointedAt.length > 0 && pointedAt.every(isBare)) return pointedAt;
  const named = byCaption(sought, pointedAt).filter((element) => isWithin(element, target));
  const isPointedAt = (element: Element): boolean =>
    pointedAt.some((each) => each.contains(element) || controlAround(each) === element);
  return isWordingSlotted(sought) || !named.some(isPointedAt) ? named : named.filter(isPointedAt);
}

export function findRecorded(sought: Sought): Found[] {
  return elementsFor(sought)
    .slice(0, 5)
    .map((element) => ({ handle: handleOf(element), target: describe(element) }));
}
