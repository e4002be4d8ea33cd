'use client';

import type { Routine } from '@watch-and-learn/contracts';
import { Search, SearchX, Workflow } from 'lucide-react';
import { useRouter, useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { path } from '../api/client.ts';
import { useList } from '../api/use-list.ts';
import { NewSessionButton } from '../sessions/new-session.tsx';
import { ImportButton } from '../transfer/import-button.tsx';
import { Button } from '../ui/button.tsx';
import { ListCard, Page, PageHeader } from '../ui/page.tsx';
import { EmptyState } from '../ui/states.tsx';
import { useDebounced } from '../ui/use-debounced.ts';
import { useStored } from '../ui/use-stored.ts';
import { RoutineRow } from './routine-row.tsx';
import { TagFilter } from './tag-filter.tsx';

export function RoutinesPage(): ReactNode {
  const [search, setSearch] = useStored('routine-search', '');
  const q = useDebounced(search.trim());
  const router = useRouter();
  const tag = useSearchParams().get('tag') ?? '';
  const setTag = (next: string): void => router.replace(next ? path`/routines/?tag=${next}` : '/routines/');
  const routines = useList<Routine>('/routines', { ...(q && { q }), ...(tag && { tag }) });

  function clear(): void {
    setSearch('');
    setTag('');
  }

  const empty =
    q || tag ? (
      <EmptyState icon={SearchX} title="No routine matches" text="Try other words from its description or its tags.">
        <Button onClick={clear}>Clear the search</Button>
      </EmptyState>
    ) : (
      <EmptyState
        icon={Workflow}
        tone="accent"
        title="No routines yet"
        text="Open a browser, press Teach and do a task once. It will be here, ready to run with new values."
      >
        <NewSessionButton />
      </EmptyState>
    );

  return (
    <Page>
      <PageHeader
        title="Routines"
        text="Tasks that you have taught, or that others share. They run again without a model."
      >
        <div className="relative w-full sm:w-72">
          <Search className="pointer-events-none absolute top-1/2 left-3 -translate-y-1/2 text-muted" />
          <input
            type="search"
            aria-label="Search routines"
            placeholder="Search routines"
            className="field pl-9"
            value={search}
            onChange={(event) => setSearch(event.target.value)}
          />
        </div>
        <ImportButton onImported={routines.reload} />
      </PageHeader>
      <TagFilter tag={tag} onChange={setTag} />
      <ListCard list={routines} empty={empty}>
        {(routine) => <RoutineRow routine={routine} />}
      </ListCard>
    </Page>
  );
}
