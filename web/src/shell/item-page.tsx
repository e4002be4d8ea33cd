import { SearchX } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { Fragment, type ReactNode } from 'react';
import useSWR from 'swr';
import { isRefusal, path } from '../api/client.ts';
import { ButtonLink } from '../ui/button.tsx';
import { EmptyState, ErrorState, Loading } from '../ui/states.tsx';

interface ItemPageProps<Item> {
  noun: 'session' | 'routine' | 'run';
  /** While it is, it is read again every second. */
  isChanging?: (item: Item) => boolean;
  children: (item: Item, replace: (item: Item) => void) => ReactNode;
}

/** Loads the item that `?id=` names, and stands in for it until then. */
export function ItemPage<Item>({ noun, isChanging, children }: ItemPageProps<Item>): ReactNode {
  const id = useSearchParams().get('id');
  const {
    data: item,
    error,
    mutate,
  } = useSWR<Item, Error>(id && path`/${noun}s/${id}`, {
    refreshInterval: (latest) => (latest && isChanging?.(latest) ? 1000 : 0),
  });

  if (!id || isRefusal(error, 'not_found')) {
    return (
      <EmptyState
        icon={SearchX}
        title={`There is no such ${noun}`}
        text="It may have been deleted, or belong to someone else."
      >
        <ButtonLink href={`/${noun}s/`}>See your {noun}s</ButtonLink>
      </EmptyState>
    );
  }
  if (item) return <Fragment key={id}>{children(item, (next) => void mutate(next))}</Fragment>;
  if (error) return <ErrorState title={`This ${noun} did not load`} error={error} onRetry={() => void mutate()} />;
  return <Loading label="Loading…" />;
}
