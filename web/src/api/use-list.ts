import type { List } from '@watch-and-learn/contracts';
import useSWRInfinite from 'swr/infinite';

export interface PagedList<Item> {
  /** Undefined until the first page has come. */
  items: Item[] | undefined;
  error: Error | undefined;
  reload: () => void;
  /** Undefined at the end of the list. */
  loadMore: (() => void) | undefined;
}

const refreshMs = 5_000;

export function useList<Item>(route: string, query: Record<string, string> = {}): PagedList<Item> {
  const { data, error, mutate, setSize } = useSWRInfinite<List<Item>, Error>(
    (_index, before: List<Item> | null) => {
      if (before && !before.next) return null;
      return `${route}?${new URLSearchParams({ ...query, ...(before?.next && { cursor: before.next }) })}`;
    },
    { refreshInterval: refreshMs, keepPreviousData: true, revalidateAll: true, revalidateOnMount: true },
  );
  return {
    items: data?.flatMap((page) => page.items),
    error,
    reload: () => void mutate(),
    loadMore: data?.at(-1)?.next ? (): void => void setSize(data.length + 1) : undefined,
  };
}
