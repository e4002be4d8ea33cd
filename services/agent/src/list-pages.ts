import type { List, ListQuery } from '@watch-and-learn/contracts';

/** `found` starts after the cursor, and has more than `limit` items if there is a next page. */
export function firstPage<Item extends { id: string }>(found: Item[], limit: number): List<Item> {
  const items = found.slice(0, limit);
  return { items, next: found.length > limit ? (items.at(-1)?.id ?? null) : null };
}

/** For a list that is in memory whole. */
export function pageOf<Item extends { id: string }>(all: Item[], { cursor, limit }: ListQuery): List<Item> {
  return firstPage(all.slice(all.findIndex(({ id }) => id === cursor) + 1), limit);
}
