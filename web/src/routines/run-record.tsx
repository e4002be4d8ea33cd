import type { Run, RunRecord } from '@watch-and-learn/contracts';
import Link from 'next/link';
import type { ReactNode } from 'react';
import useSWR from 'swr';
import { path } from '../api/client.ts';
import { useList } from '../api/use-list.ts';
import { RunStatusBadge } from '../runs/run-status.tsx';
import { runAddress } from '../shell/addresses.ts';
import { ButtonLink } from '../ui/button.tsx';
import { count, moment } from '../ui/format.ts';
import { ListCard, row, rowLink, Section } from '../ui/page.tsx';

function tally({ total, succeeded, failed }: RunRecord): string {
  const failures = failed > 0 ? `, and ${failed.toLocaleString('en')} failed` : '';
  return `${succeeded.toLocaleString('en')} of ${count(total, 'run')} succeeded${failures}.`;
}

export function RecordOfRuns({ routineId }: { routineId: string }): ReactNode {
  const runs = useList<Run>('/runs', { routineId, limit: '5' });
  const { data: record } = useSWR<RunRecord>(path`/routines/${routineId}/record`, { refreshInterval: 5_000 });
  const all = record?.total ? (
    <ButtonLink size="small" variant="quiet" href={path`/runs/?routine=${routineId}`}>
      All runs
    </ButtonLink>
  ) : undefined;

  return (
    <Section title="Runs" action={all}>
      {all && record && <p className="mb-2.5 text-[13px] text-muted">{tally(record)}</p>}
      <ListCard
        list={{ ...runs, loadMore: undefined }}
        empty={<p className="p-4 text-[13px] text-muted">It has not run yet. Try it with the form above.</p>}
      >
        {(run) => (
          <div className={row}>
            <Link href={runAddress(run.id)} className={rowLink}>
              <span className="min-w-0 flex-1 text-[13px]">
                <span className="block truncate">
                  {Object.values(run.routine?.arguments ?? {}).join(', ') || run.text}
                </span>
                <span className="text-xs text-muted">
                  {moment(run.createdAt)} · Version {run.routine?.version}
                </span>
              </span>
              <RunStatusBadge status={run.status} />
            </Link>
          </div>
        )}
      </ListCard>
    </Section>
  );
}
