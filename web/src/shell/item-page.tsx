import { SearchX } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { Fragment, type ReactNode } from 'react';
import useSWR from 'swr';
import { isRefusal, path } from '../api/client.ts';
import { ButtonLink } from '../ui/button.tsx';
import { EmptyState, ErrorState, Loading } from '../ui/states.tsx';

const plurals = { session: 'sessions', routine: 'routines', run: 'runs', batch: 'batches' };
type Noun = keyof typeof plurals;

interface ItemPageProps<Item> {
  noun: Noun;
  /** While it is, it is read again every second. */
  isChanging?: (item: Item) => boolean;
  children: (item: Item, replace: (item: Item) => void) => ReactNode;
}

/** Loads the item that `?id=` names. */
export function ItemPage<Item>({ noun, isChanging, children }: ItemPageProps<Item>): ReactNode {
  const id = useSearchParams().get('id');
  const {
    data: item,
    error,
    mutate,
  } = useSWR<Item, Error>(id && path`/${plurals[noun]}/${id}`, {
    refreshInterval: (latest) => (latest && isChanging?.(latest) ? 1000 : 0),
  });

  if (!item || isRefusal(error, 'not_found')) return <NoItem noun={noun} error={error} onRetry={() => void mutate()} />;
  return <Fragment key={id}>{children(item, (next) => void mutate(next))}</Fragment>;
}

/** Stands in for the item that `?id=` names while it loads, or when it cannot. */
export function NoItem({ noun, error, onRetry }: { noun: Noun; error?: Error; onRetry: () => void }): ReactNode {
  const id = useSearchParams().get('id');
  if (!id || isRefusal(error, 'not_found')) {
    return (
      <EmptyState
        icon={SearchX}
        title={`There is no such ${noun}`}
        text="It may have been deleted, or belong to someone else."
      >
        <ButtonLink href={`/${plurals[noun]}/`}>See your {plurals[noun]}</ButtonLink>
      </EmptyState>
    );
  }
  if (error) return <ErrorState title={`This ${noun} did not load`} error={error} onRetry={onRetry} />;
  return <Loading label="Loading…" />;
}
