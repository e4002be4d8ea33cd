'use client';

import type { Routine, Run } from '@watch-and-learn/contracts';
import { History } from 'lucide-react';
import Link from 'next/link';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import useSWR from 'swr';
import { path } from '../api/client.ts';
import { useList } from '../api/use-list.ts';
import { NewSessionButton } from '../sessions/new-session.tsx';
import { runAddress } from '../shell/addresses.ts';
import { StepPicture } from '../steps/step-picture.tsx';
import { ButtonLink } from '../ui/button.tsx';
import { dotted, duration, moment } from '../ui/format.ts';
import { ListCard, Nothing, Page, PageHeader, row, rowLink } from '../ui/page.tsx';
import { EmptyState } from '../ui/states.tsx';
import { costOf, originOf } from './run-facts.ts';
import { momentsOf } from './moments.ts';
import { RunStatusBadge } from './run-status.tsx';

const filters = { '': 'Any outcome', succeeded: 'Done', failed: 'Failed', waiting: 'Waiting', stopped: 'Stopped' };

export function RunsPage(): ReactNode {
  const routineId = useSearchParams().get('routine');
  const [status, setStatus] = useState('');
  const { data: routine } = useSWR<Routine>(routineId && path`/routines/${routineId}`);
  // A batch's thousands of rows would bury all else. Its own page lists them.
  const runs = useList<Run>('/runs', {
    ...(routineId ? { routineId } : { batchId: 'none' }),
    ...(status && { status }),
  });
  const text = routineId
    ? `The runs of ${routine ? `“${routine.description}”` : 'one routine'}.`
    : 'Every run, picture by picture. The rows of a batch are on its own page.';

  return (
    <Page>
      <PageHeader title="History" text={text}>
        {routineId && <ButtonLink href="/runs/">All runs</ButtonLink>}
        <select
          aria-label="Outcome"
          className="field w-auto"
          value={status}
          onChange={(event) => setStatus(event.target.value)}
        >
          {Object.entries(filters).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      </PageHeader>
      <ListCard
        list={runs}
        empty={
          status || routineId ? (
            <Nothing text="No run fits." />
          ) : (
            <EmptyState
              icon={History}
              tone="accent"
              title="Nothing has run yet"
              text="Send a message in a session, or run a routine. Each run is kept here."
            >
              <NewSessionButton />
            </EmptyState>
          )
        }
      >
        {(run) => <RunRow run={run} />}
      </ListCard>
    </Page>
  );
}

function RunRow({ run }: { run: Run }): ReactNode {
  const picture = momentsOf(run).findLast(({ frameId }) => frameId) ?? { id: run.id, summary: '' };
  const took = run.finishedAt && duration(run.createdAt, run.finishedAt);
  return (
    <div className={row}>
      <Link href={runAddress(run.id)} className={rowLink}>
        <StepPicture step={picture} thumbnail className="w-18 max-sm:hidden" />
        <span className="min-w-0 flex-1">
          <span className="block truncate font-medium">{run.text}</span>
          <span className="mt-1 block truncate text-xs text-muted">
            {dotted([moment(run.createdAt), originOf(run), took, costOf(run)])}
          </span>
        </span>
        <RunStatusBadge status={run.status} />
      </Link>
    </div>
  );
}
