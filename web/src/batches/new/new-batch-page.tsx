'use client';

import type { Routine, Run } from '@watch-and-learn/contracts';
import { Workflow } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import useSWR from 'swr';
import { path } from '../../api/client.ts';
import { useList } from '../../api/use-list.ts';
import { Button, ButtonLink } from '../../ui/button.tsx';
import { type Option, SelectField } from '../../ui/field.tsx';
import { Page, PageHeader, Section } from '../../ui/page.tsx';
import { EmptyState, ErrorNote, ErrorState, Loading } from '../../ui/states.tsx';
import { BatchForm } from './batch-form.tsx';
import { noFeeds } from './draft.ts';
import { RowsChoice, type RowsFrom } from './rows-choice.tsx';

export function NewBatchPage(): ReactNode {
  return (
    <Page>
      <PageHeader title="New batch" text="Every row is checked first. Nothing runs until you start it." />
      <NewBatch />
    </Page>
  );
}

function identityOf(from: RowsFrom): string {
  return 'file' in from ? from.file.key : JSON.stringify({ ...from.source, arguments: undefined });
}

function NewBatch(): ReactNode {
  const query = useSearchParams();
  const [askedId, runId, output] = [query.get('routine'), query.get('run'), query.get('output') ?? undefined];
  const listed = useList<Routine>('/routines', { limit: '200' });
  const asked = useSWR<Routine, Error>(askedId && path`/routines/${askedId}`);
  const run = useSWR<Run, Error>(runId && path`/runs/${runId}`);
  const [routineId, setRoutineId] = useState(askedId ?? '');
  const [from, setFrom] = useState<RowsFrom | undefined>(runId ? { source: { runId, output } } : undefined);
  const [feeds, setFeeds] = useState(noFeeds);

  if (!listed.items) {
    if (!listed.error) return <Loading label="Loading…" />;
    return <ErrorState title="Your routines did not load" error={listed.error} onRetry={listed.reload} />;
  }
  const routines = [...(asked.data ? [asked.data] : []), ...listed.items.filter(({ id }) => id !== asked.data?.id)];
  const fit = routines.filter(({ parameters }) => parameters.some(({ secret }) => !secret));
  const routine = fit.find(({ id }) => id === routineId);
  if (fit.length === 0 && !listed.loadMore) {
    return (
      <div className="card">
        <EmptyState
          icon={Workflow}
          tone="accent"
          title="First teach a routine"
          text="Do one row of your spreadsheet by hand, with Teach on. What you type becomes the values that the other rows fill in."
        >
          <ButtonLink variant="primary" href="/">
            Go to Home
          </ButtonLink>
        </EmptyState>
      </div>
    );
  }

  return (
    <>
      <Section title="What to run">
        <div className="card space-y-4 p-4">
          <SelectField
            label="Routine"
            value={routine?.id ?? ''}
            options={[['', 'Choose a routine…'], ...fit.map(({ id, description }): Option => [id, description])]}
            onChange={(id) => {
              setRoutineId(id);
              setFeeds(noFeeds);
            }}
          />
          {listed.loadMore && <Button onClick={listed.loadMore}>List more routines</Button>}
          <ErrorNote message={(asked.error ?? run.error)?.message} />
          <RowsChoice routines={routines} run={run.data} value={from} onChange={setFrom} />
        </div>
      </Section>
      {routine && from && (
        <BatchForm key={routine.id + identityOf(from)} routine={routine} from={from} feeds={feeds} onFeeds={setFeeds} />
      )}
    </>
  );
}
