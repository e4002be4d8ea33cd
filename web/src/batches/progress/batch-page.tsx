'use client';

import { type Batch, type BatchRow, isBatchAtRest, type List, type Routine } from '@watch-and-learn/contracts';
import { SearchX, Trash2 } from 'lucide-react';
import Link from 'next/link';
import { useRouter, useSearchParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import useSWR from 'swr';
import { isRefusal, path, request } from '../../api/client.ts';
import { routineAddress } from '../../shell/addresses.ts';
import { Button, ButtonLink } from '../../ui/button.tsx';
import { ConfirmDialog } from '../../ui/dialog.tsx';
import { moment } from '../../ui/format.ts';
import { BackLink, Page, Section } from '../../ui/page.tsx';
import { EmptyState, ErrorState, Loading } from '../../ui/states.tsx';
import { Note } from '../note.tsx';
import { titleOf } from '../statuses.tsx';
import { Browsers } from './browsers.tsx';
import { DownloadMenu } from './download-menu.tsx';
import { ProgressCard, type Steer } from './progress-card.tsx';
import { type Labels, type Retry, RowDetails } from './row-details.tsx';
import { Rows } from './rows-table.tsx';
import { useLive } from './use-live.ts';

export function BatchPage(): ReactNode {
  const id = useSearchParams().get('id');
  const [isBusy, setIsBusy] = useState(true);
  const { data: batch, error, mutate } = useLive<Batch>(id && path`/batches/${id}?rows=none`, isBusy);
  const routine = useSWR<Routine>(batch && path`/routines/${batch.routine.id}`).data;
  if (batch && isBusy === isBatchAtRest(batch)) setIsBusy(!isBusy);

  if (!id || isRefusal(error, 'not_found')) {
    return (
      <EmptyState
        icon={SearchX}
        title="There is no such batch"
        text="It may have been deleted, or belong to someone else."
      >
        <ButtonLink href="/batches/">See your batches</ButtonLink>
      </EmptyState>
    );
  }
  if (!batch) {
    if (!error) return <Loading label="Loading…" />;
    return <ErrorState title="This batch did not load" error={error} onRetry={() => void mutate()} />;
  }

  const labels: Labels = new Map(routine?.parameters.map(({ name, label }) => [name, label]));
  const steer: Steer = async (verb, body = {}) =>
    mutate(await request<Batch>('POST', path`/batches/${id}/${verb}`, body));
  const retry: Retry = (rows) => steer('retry', { rows });
  const shared = { batch, labels, onRetry: retry };
  return (
    <Page key={id}>
      <Heading batch={batch} />
      {error && <Note>Reconnecting… What you see may be out of date. The batch does not need this page to go on.</Note>}
      {batch.status === 'paused' && batch.pausedBecause === 'tried' && (
        <FirstRow title="The first row has run. Check it before you run the rest" query="limit=1" {...shared} />
      )}
      <ProgressCard batch={batch} steer={steer} />
      {batch.counts.waiting > 0 && <FirstRow title="A row needs you" query="limit=1&status=waiting" {...shared} />}
      <Browsers sessions={batch.sessions} />
      {batch.total > 0 && <Rows {...shared} />}
    </Page>
  );
}

function FirstRow(props: { title: string; query: string; batch: Batch; labels: Labels; onRetry: Retry }): ReactNode {
  const { title, query, batch, ...rest } = props;
  const row = useLive<List<BatchRow>>(`${path`/batches/${batch.id}/rows`}?${query}`, true).data?.items[0];
  return (
    <Section title={title}>
      <div className="card p-4">{row ? <RowDetails row={row} {...rest} /> : <Loading label="Loading…" />}</div>
    </Section>
  );
}

function Heading({ batch }: { batch: Batch }): ReactNode {
  const router = useRouter();
  const [isDeleting, setIsDeleting] = useState(false);

  async function remove(): Promise<void> {
    await request('DELETE', path`/batches/${batch.id}`);
    toast('Batch deleted.');
    router.replace('/batches/');
  }

  return (
    <header>
      <BackLink href="/batches/">All batches</BackLink>
      <div className="flex flex-wrap items-start gap-2">
        <h1 className="min-w-0 flex-1 basis-80 pr-4 text-xl leading-normal font-semibold tracking-tight wrap-anywhere">
          {titleOf(batch)}
        </h1>
        {batch.total > 0 && <DownloadMenu batch={batch} />}
        {isBatchAtRest(batch) && (
          <Button icon={Trash2} onClick={() => setIsDeleting(true)}>
            Delete
          </Button>
        )}
      </div>
      <p className="mt-2 text-[13px] wrap-anywhere text-muted">
        <Link href={routineAddress(batch.routine.id)} className="link underline">
          {batch.routine.description}
        </Link>
        {[' ', moment(batch.createdAt), batch.profile && `Profile: ${batch.profile}`].filter(Boolean).join(' · ')}
      </p>
      {isDeleting && (
        <ConfirmDialog
          title="Delete this batch?"
          description="Its rows, runs and results are deleted, so download them first if you need them. What it did in the site stays."
          confirmLabel="Delete batch"
          onConfirm={remove}
          onClose={() => setIsDeleting(false)}
        />
      )}
    </header>
  );
}
