const handles = new WeakMap<Element, number>();
const elements = new Map<number, WeakRef<Element>>();

export function handleOf(element: Element): number {
  const handle = handles.get(element) ?? elements.size + 1;
  handles.set(element, handle);
  elements.set(handle, new WeakRef(element));
  return handle;
}

/** In the page or not. */
export function anyElementOf(handle: number): Element | undefined {
  return elements.get(handle)?.deref();
}

/** Nothing, once the element has left the page. */
export function elementOf(handle: number): Element | undefined {
  const element = anyElementOf(handle);
  return element?.isConnected ? element : undefined;
}
