import {
  type Batch,
  type BatchRow,
  isBatchAtRest,
  isFileRef,
  type List,
  type RowStatus,
} from '@watch-and-learn/contracts';
import { clsx } from 'clsx';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { path } from '../../api/client.ts';
import { FileLink } from '../../files/file-link.tsx';
import { sizeOf } from '../../runs/run-outputs.tsx';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { Nothing, Section } from '../../ui/page.tsx';
import { ErrorState, Loading } from '../../ui/states.tsx';
import { rowLooks, RowStatusBadge } from '../statuses.tsx';
import { type Labels, type Retry, RowDetails } from './row-details.tsx';
import { useLive } from './use-live.ts';

interface RowsProps {
  batch: Batch;
  labels: Labels;
  onRetry: Retry;
}

const rowsPerPage = 50;
const valuesShown = 3;
const cell = 'px-3 py-2 first:pl-4';

export function Rows(props: RowsProps): ReactNode {
  const { total, counts } = props.batch;
  const [filter, setFilter] = useState<RowStatus>();
  // Those that come and go with each row would make the others jump.
  const statuses = (Object.keys(rowLooks) as RowStatus[]).filter(
    (status) => status === filter || counts[status] > 0 || (status === 'running' && !isBatchAtRest(props.batch)),
  );
  return (
    <Section title="Rows">
      <div role="group" aria-label="Show rows" className="mb-2.5 flex flex-wrap gap-1.5">
        {[undefined, ...statuses].map((status) => (
          <Button key={status ?? 'all'} size="small" aria-pressed={status === filter} onClick={() => setFilter(status)}>
            {status ? rowLooks[status].label : 'All'}{' '}
            <span className="text-xs font-normal tabular-nums">
              {(status ? counts[status] : total).toLocaleString('en')}
            </span>
          </Button>
        ))}
      </div>
      <RowPages key={filter} filter={filter} {...props} />
    </Section>
  );
}

/** One page at a time, so that 10,000 rows cost no more than fifty. */
function RowPages({ batch, labels, filter, onRetry }: RowsProps & { filter: RowStatus | undefined }): ReactNode {
  const [cursors, setCursors] = useState<string[]>([]);
  const [opened, setOpened] = useState<BatchRow>();
  const cursor = cursors.at(-1);
  const query = new URLSearchParams({
    limit: `${rowsPerPage}`,
    ...(filter && { status: filter }),
    ...(cursor && { cursor }),
  });
  const { data, error, mutate } = useLive<List<BatchRow>>(`${path`/batches/${batch.id}/rows`}?${query}`, false);
  const progress = JSON.stringify([batch.counts, batch.status]);
  useEffect(() => void mutate(), [progress, mutate]);

  const names = Object.keys(data?.items[0]?.arguments ?? {}).slice(0, valuesShown);
  const pages = Math.max(cursors.length + 1, Math.ceil((filter ? batch.counts[filter] : batch.total) / rowsPerPage));
  const next = data?.next;
  return (
    <>
      <div className="card overflow-x-auto">
        {!data && !error && <Loading label="Loading rows…" />}
        {!data && error && <ErrorState title="The rows did not load" error={error} onRetry={() => void mutate()} />}
        {data?.items.length === 0 && <Nothing text="No rows here." />}
        {data && data.items.length > 0 && (
          <table className="w-full min-w-160 table-fixed text-left text-[13px]">
            <thead className="text-xs text-muted">
              <tr>
                {[
                  ['Row', 'w-20'],
                  ['Status', 'w-28'],
                  ...names.map((name) => [labels.get(name) ?? name]),
                  ['Result', 'w-1/3'],
                ].map(([header, width], index) => (
                  <th key={index} scope="col" className={clsx(cell, 'truncate font-medium', width)}>
                    {header}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {data.items.map((row) => (
                <tr
                  key={row.number}
                  className="h-12 cursor-pointer border-t hover:bg-sunken/50"
                  onClick={() => setOpened(row)}
                >
                  <th scope="row" className={cell}>
                    <button
                      type="button"
                      aria-label={`Open row ${row.number}`}
                      className="link min-h-6 min-w-6 text-left tabular-nums"
                    >
                      {row.number}
                    </button>
                  </th>
                  <td className={cell}>
                    <RowStatusBadge status={row.status} />
                  </td>
                  {names.map((name) => (
                    <td key={name} className={clsx(cell, 'truncate')}>
                      {row.arguments[name]}
                    </td>
                  ))}
                  <td className={cell}>
                    <Result row={row} />
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </div>
      {pages > 1 && (
        <nav aria-label="Pages of rows" className="mt-3 flex items-center gap-3 text-[13px] text-muted">
          <Button size="small" icon={ChevronLeft} disabled={!cursor} onClick={() => setCursors(cursors.slice(0, -1))}>
            Previous
          </Button>
          Page {cursors.length + 1} of {pages}
          <Button size="small" disabled={!next} onClick={() => next && setCursors([...cursors, next])}>
            Next
            <ChevronRight />
          </Button>
        </nav>
      )}
      {opened && (
        <Dialog
          title={`Row ${opened.number}`}
          description={batch.routine.description}
          onClose={() => setOpened(undefined)}
        >
          <RowDetails
            row={data?.items.find(({ number }) => number === opened.number) ?? opened}
            labels={labels}
            onRetry={(rows) => onRetry(rows).then(() => setOpened(undefined))}
          />
        </Dialog>
      )}
    </>
  );
}

function Result({ row }: { row: BatchRow }): ReactNode {
  const trouble = (row.waitingFor ?? row.error)?.message;
  if (trouble) return <span className="line-clamp-2 wrap-anywhere">{trouble}</span>;
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
      {Object.entries(row.outputs).map(([name, value]) =>
        isFileRef(value) ? (
          <span key={name} className="max-w-full" onClick={(event) => event.stopPropagation()}>
            <FileLink file={value} />
          </span>
        ) : (
          <span key={name} className="truncate">
            <span className="text-muted">{name}:</span> {typeof value === 'string' ? value : (sizeOf(value) ?? 'empty')}
          </span>
        ),
      )}
    </div>
  );
}
