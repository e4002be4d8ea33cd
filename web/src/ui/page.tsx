import { ChevronLeft } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import type { PagedList } from '../api/use-list.ts';
import { Button } from './button.tsx';
import { ErrorNote, ErrorState } from './states.tsx';

export function Page({ children }: { children: ReactNode }): ReactNode {
  return <div className="mx-auto w-full max-w-5xl space-y-6 px-4 py-6 md:px-8 md:py-10">{children}</div>;
}

interface ItemHeaderProps {
  back: { href: string; label: string };
  title: ReactNode;
  facts: ReactNode;
  /** What can be done with it. */
  children: ReactNode;
}

/** The title is often a whole sentence, so it has a line to itself. */
export function ItemHeader({ back, title, facts, children }: ItemHeaderProps): ReactNode {
  return (
    <header>
      <Link
        href={back.href}
        className="mb-3 -ml-1 flex w-fit items-center gap-0.5 rounded-md text-[13px] text-muted hover:text-ink"
      >
        <ChevronLeft />
        {back.label}
      </Link>
      <h1 className="text-xl leading-normal font-semibold tracking-tight wrap-anywhere">{title}</h1>
      <div className="mt-2 flex flex-wrap items-center gap-x-6 gap-y-3">
        <p className="flex min-w-0 flex-1 basis-64 flex-wrap items-center gap-x-2 gap-y-1 text-[13px] wrap-anywhere text-muted">
          {facts}
        </p>
        <div className="flex flex-wrap items-center gap-2">{children}</div>
      </div>
    </header>
  );
}

export function PageHeader({
  title,
  text,
  children,
}: {
  title: string;
  text: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <header className="flex flex-wrap items-end justify-between gap-4">
      <div>
        <h1 className="text-2xl font-semibold tracking-tight">{title}</h1>
        <p className="mt-1 text-muted">{text}</p>
      </div>
      <div className="flex gap-2 empty:hidden max-sm:w-full">{children}</div>
    </header>
  );
}

export function Section({
  title,
  action,
  children,
}: {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section aria-label={title} className="min-w-0">
      <div className="mb-2.5 flex items-center justify-between">
        <h2 className="font-semibold">{title}</h2>
        {action}
      </div>
      {children}
    </section>
  );
}

interface ListCardProps<Item> {
  list: PagedList<Item>;
  empty: ReactNode;
  children: (item: Item) => ReactNode;
}

export function ListCard<Item extends { id: string }>({ list, empty, children }: ListCardProps<Item>): ReactNode {
  const { items, error, loadMore } = list;
  if (!items) {
    return (
      <div className="card">
        {error ? <ErrorState title="This list did not load" error={error} onRetry={list.reload} /> : <RowsLoading />}
      </div>
    );
  }
  return (
    <div className="space-y-3">
      <ErrorNote message={error && `This list may be out of date. ${error.message}`} />
      <div className="card overflow-hidden">
        {items.length === 0 && empty}
        <ul className="divide-y">
          {items.map((item) => (
            <li key={item.id}>{children(item)}</li>
          ))}
        </ul>
      </div>
      {loadMore && <Button onClick={loadMore}>Show more</Button>}
    </div>
  );
}

export function Nothing({ text }: { text: string }): ReactNode {
  return <p className="px-4 py-10 text-center text-[13px] text-muted">{text}</p>;
}

export const rowLink = 'flex min-h-17.5 min-w-0 flex-1 items-center gap-3.5 rounded-xl px-4 py-3 -outline-offset-2';
export const row = 'flex items-center transition-colors hover:bg-sunken/50';

function RowsLoading(): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="divide-y motion-safe:animate-pulse">
      {['w-2/5', 'w-3/5', 'w-1/3'].map((width) => (
        <div key={width} className="space-y-2 px-4 py-4">
          <div className={`h-3.5 rounded bg-sunken ${width}`} />
          <div className="h-3 w-1/4 rounded bg-sunken" />
        </div>
      ))}
    </div>
  );
}
