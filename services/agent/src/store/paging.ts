import type { List, ListQuery } from '@watch-and-learn/contracts';
import { firstPage } from '../list-pages.ts';
import type { Collection, Where } from './store.ts';

/** One page, newest first. Filters that the caller left out are `undefined` in `filters`. */
export async function listOwned<Doc extends { id: string; ownerId: string }>(
  collection: Collection<Doc>,
  ownerId: string,
  { cursor, limit }: ListQuery,
  filters: Where<Doc> = {},
): Promise<List<Doc>> {
  const given = Object.entries(filters).filter(([, match]) => match !== undefined);
  const where = { ...Object.fromEntries(given), ownerId } as Where<Doc>;
  const found = await collection.find({ where, newestFirst: true, after: cursor || undefined, limit: limit + 1 });
  return firstPage(found, limit);
}
