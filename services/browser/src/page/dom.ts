import type { Bounds } from '@watch-and-learn/contracts';

export const headings = 'h1, h2, h3, h4, h5, h6, legend, caption, [role=heading]';

/** The parent as rendered: through slots and out of shadow roots. */
export function parentOf(element: Element): Element | undefined {
  const parent = element.assignedSlot ?? element.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  return parent instanceof Element ? parent : undefined;
}

export function childrenOf(element: Element): Iterable<Node> {
  if (element instanceof HTMLSlotElement && element.assignedNodes().length > 0) return element.assignedNodes();
  return (element.shadowRoot ?? element).childNodes;
}

/** The element, then each one around it. */
export function lineage(element: Element): Element[] {
  const line: Element[] = [];
  for (let next: Element | undefined = element; next; next = parentOf(next)) line.push(next);
  return line;
}

export function closest(element: Element, selector: string): Element | undefined {
  return lineage(element).find((each) => each.matches(selector));
}

/** In reading order, open shadow roots included. */
export function allElements(root: Document | ShadowRoot = document, found: Element[] = []): Element[] {
  for (const element of root.querySelectorAll('*')) {
    found.push(element);
    if (element.shadowRoot) allElements(element.shadowRoot, found);
  }
  return found;
}

export function focusedElement(): Element | undefined {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element ?? undefined;
}

export function elementAt(x: number, y: number): Element | undefined {
  let element = document.elementFromPoint(x, y);
  while (element?.shadowRoot) {
    const inner = element.shadowRoot.elementFromPoint(x, y);
    if (!inner || inner === element) break;
    element = inner;
  }
  return element ?? undefined;
}

export function eventTarget(event: Event): Element | undefined {
  return event.composedPath().find((each) => each instanceof Element);
}

export function isVisible(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0;
}

export function boundsOf(element: Element): Bounds {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x, y, width, height };
}

/** Each element's number among its like. Kept for one pass, it spares counting a long table from the top for every row. */
export type Counted = Map<Element, number>;

/** By position alone, since ids and classes are kept apart. */
export function pathOf(element: Element, counted: Counted = new Map()): string {
  const parts: string[] = [];
  for (let next: Element | null = element; next && next !== document.documentElement; next = next.parentElement) {
    let index = 1;
    for (let sibling = next.previousElementSibling; sibling; sibling = sibling.previousElementSibling) {
      if (sibling.localName !== next.localName) continue;
      index += counted.get(sibling) ?? 1;
      if (counted.has(sibling)) break;
    }
    counted.set(next, index);
    parts.unshift(CSS.escape(next.localName) + (index > 1 ? `:nth-of-type(${index})` : ''));
  }
  return parts.join(' > ');
}

export function floats(element: Element): boolean {
  return /absolute|fixed/.test(getComputedStyle(element).position);
}
