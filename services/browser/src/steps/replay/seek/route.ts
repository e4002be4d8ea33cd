import type { Handled, Leaf } from '../../../page/lists/leaves.ts';

export type Direction = 'next' | 'previous';

/** The control that shows the neighbouring page. `assumed` is the page's number, where its pager does not tell. */
export function turnerFor({ turners, current }: Leaf, direction: Direction, assumed: number): Handled | undefined {
  const withWay = (way: Handled['way']): Handled | undefined => turners.find((turner) => turner.way === way);
  const neighbour = withWay((current ?? assumed) + (direction === 'next' ? 1 : -1));
  const plain = direction === 'next' ? (withWay('more') ?? withWay('next')) : withWay('previous');
  // Where « and » are the only arrows, they turn one page.
  const lone = !withWay('next') && !withWay('previous') && turners.every(({ way }) => typeof way !== 'number');
  return plain ?? neighbour ?? (lone ? withWay(direction === 'next' ? 'last' : 'first') : undefined);
}

/** A list that draws only what is in view has more on this very page. */
export function nextMove(leaf: Leaf, direction: Direction, assumed: number): Handled | 'scroll' | undefined {
  if (leaf.scroll.drawn && leaf.scroll[direction]) return 'scroll';
  const turner = turnerFor(leaf, direction, assumed);
  if (turner || leaf.turners.length > 0) return turner;
  return direction === 'next' && leaf.scroll.next ? 'scroll' : undefined;
}
