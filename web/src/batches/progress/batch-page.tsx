'use client';

import { type Batch, type BatchRow, isBatchAtRest, type List, type Routine } from '@watch-and-learn/contracts';
import Link from 'next/link';
import { useRouter, useSearchParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import useSWR from 'swr';
import { isRefusal, path, request } from '../../api/client.ts';
import { routineAddress } from '../../shell/addresses.ts';
import { NoItem } from '../../shell/item-page.tsx';
import { DeleteButton } from '../../ui/delete-button.tsx';
import { dotted, moment } from '../../ui/format.ts';
import { ItemHeader, Page, Section } from '../../ui/page.tsx';
import { Loading, WarningNote } from '../../ui/states.tsx';
import { titleOf } from '../statuses.tsx';
import { Browsers } from './browsers.tsx';
import { ProgressCard, type Steer } from './progress-card.tsx';
import { ResultsMenu } from './results-menu.tsx';
import { type Labels, type Retry, RowDetails } from './row-details.tsx';
import { Rows } from './rows-table.tsx';
import { useLive } from './use-live.ts';

export function BatchPage(): ReactNode {
  const id = useSearchParams().get('id');
  const [isBusy, setIsBusy] = useState(true);
  const { data: batch, error, mutate } = useLive<Batch>(id && path`/batches/${id}?rows=none`, isBusy);
  const routine = useSWR<Routine>(batch && path`/routines/${batch.routine.id}`).data;
  if (batch && isBusy === isBatchAtRest(batch)) setIsBusy(!isBusy);

  if (!batch || isRefusal(error, 'not_found'))
    return <NoItem noun="batch" error={error} onRetry={() => void mutate()} />;

  const labels: Labels = new Map(routine?.parameters.map(({ name, label }) => [name, label]));
  const steer: Steer = async (verb, body = {}) =>
    mutate(await request<Batch>('POST', path`/batches/${batch.id}/${verb}`, body));
  const retry: Retry = (rows) => steer('retry', { rows });
  const shared = { batch, labels, onRetry: retry };
  return (
    <Page key={id}>
      <BatchHeader batch={batch} />
      {error && (
        <WarningNote>
          Reconnecting… What you see may be out of date. The batch does not need this page to go on.
        </WarningNote>
      )}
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

function BatchHeader({ batch }: { batch: Batch }): ReactNode {
  const router = useRouter();

  async function remove(): Promise<void> {
    await request('DELETE', path`/batches/${batch.id}`);
    toast('Batch deleted.');
    router.replace('/batches/');
  }

  const facts = (
    <>
      <Link href={routineAddress(batch.routine.id)} className="link underline">
        {batch.routine.description}
      </Link>
      {dotted([moment(batch.createdAt), batch.profile && `Profile: ${batch.profile}`])}
    </>
  );
  return (
    <ItemHeader back={{ href: '/batches/', label: 'All batches' }} title={titleOf(batch)} facts={facts}>
      {batch.total > 0 && <ResultsMenu batch={batch} />}
      {isBatchAtRest(batch) && (
        <DeleteButton
          iconOnly
          label="Delete"
          question="Delete this batch?"
          consequence="Its rows, runs and results are deleted, so download them first if you need them. What it did in the site stays."
          confirmLabel="Delete batch"
          onConfirm={remove}
        />
      )}
    </ItemHeader>
  );
}
