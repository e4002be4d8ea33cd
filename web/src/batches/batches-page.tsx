'use client';

import type { Batch } from '@watch-and-learn/contracts';
import { Plus, Rows3 } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useList } from '../api/use-list.ts';
import { batchAddress, newBatchAddress } from '../shell/addresses.ts';
import { ButtonLink } from '../ui/button.tsx';
import { dotted, moment } from '../ui/format.ts';
import { ListCard, Page, PageHeader, row, rowLink } from '../ui/page.tsx';
import { EmptyState } from '../ui/states.tsx';
import { BatchStatusBadge, ProgressBar, progressInWords, titleOf } from './statuses.tsx';

export function BatchesPage(): ReactNode {
  const batches = useList<Batch>('/batches');
  const newBatch = (
    <ButtonLink variant="primary" href={newBatchAddress()}>
      <Plus />
      New batch
    </ButtonLink>
  );
  return (
    <Page>
      <PageHeader title="Batches" text="Run a routine once for each row of a spreadsheet.">
        {Boolean(batches.items?.length) && newBatch}
      </PageHeader>
      <ListCard
        list={batches}
        empty={
          <EmptyState
            icon={Rows3}
            tone="accent"
            title="No batches yet"
            text="Teach a task once, then drop a CSV or Excel file to have it done for every row."
          >
            {newBatch}
          </EmptyState>
        }
      >
        {(batch) => (
          <div className={row}>
            <Link href={batchAddress(batch.id)} className={rowLink}>
              <span className="grid size-10 shrink-0 place-items-center rounded-lg bg-sunken text-muted max-sm:hidden">
                <Rows3 />
              </span>
              <span className="min-w-0 flex-1">
                <span className="block truncate font-medium">{titleOf(batch)}</span>
                <span className="mt-1 block truncate text-xs text-muted">
                  {dotted([progressInWords(batch), moment(batch.createdAt), batch.name && batch.routine.description])}
                </span>
              </span>
              <div aria-hidden className="w-28 shrink-0 max-sm:hidden">
                <ProgressBar batch={batch} />
              </div>
              <span className="flex shrink-0 justify-end sm:w-30">
                <BatchStatusBadge status={batch.status} />
              </span>
            </Link>
          </div>
        )}
      </ListCard>
    </Page>
  );
}
