import { closest, lineage } from '../dom.ts';
import type { Piece } from './pieces.ts';

const busy = '[aria-busy=true], [class~=loading], [class~=is-loading], [class*=skeleton i], [class*=shimmer i]';
const spinners = `${busy}, [class*=spinner i], progress:not([value]), [role=progressbar]:not([aria-valuenow])`;

const addedAt = new WeakMap<Node, number>();
const rewrittenAt = new WeakMap<Node, number>();
/** Where a child was restyled, as a filter does to the rows that it hides. */
const filteredAt = new WeakMap<Node, number>();
let openedAt = Date.now();

/** How new what a part of the page says is. */
export interface Age {
  /** When the document began. */
  openedAt: number;
  /** When a script last wrote it, if one has since the document was parsed. */
  changedAt?: number;
  /** The page marks it as still loading. */
  busy: boolean;
}

export function watchChanges(): void {
  openedAt = Date.now();
  const observer = new MutationObserver((records) => {
    const now = Date.now();
    for (const { type, target, addedNodes } of records) {
      if (type !== 'attributes') rewrittenAt.set(target, now);
      else if (target.parentNode) filteredAt.set(target.parentNode, now);
      for (const node of addedNodes) addedAt.set(node, now);
    }
  });
  const observe = (): void =>
    observer.observe(document, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: ['hidden', 'style'],
    });
  if (document.readyState === 'loading') addEventListener('DOMContentLoaded', observe, { once: true, capture: true });
  else observe();
}

export function ageOf({ node, elements }: Piece, isSeries: boolean): Age {
  const inner = elements.at(-1) ?? node;
  const element = elements.at(-1) ?? node.parentElement;
  const around = [node, ...(element ? lineage(element) : [])];
  let changedAt = Math.max(0, ...around.map((each) => addedAt.get(each) ?? 0));
  // What the elements around it gain or lose is no change of its own, unless they hold nothing else.
  for (const wrapper of elements) changedAt = Math.max(changedAt, rewrittenAt.get(wrapper) ?? 0);
  const walker = document.createTreeWalker(inner);
  for (let next: Node | null = inner; next; next = walker.nextNode())
    changedAt = Math.max(changedAt, rewrittenAt.get(next) ?? 0, (isSeries && filteredAt.get(next)) || 0);
  const spins = [...(elements[0]?.querySelectorAll(spinners) ?? [])].some((each) =>
    each.checkVisibility({ visibilityProperty: true, opacityProperty: true }),
  );
  const isBusy =
    document.readyState === 'loading' || spins || (element !== null && closest(element, busy) !== undefined);
  return { openedAt, changedAt: changedAt || undefined, busy: isBusy };
}
