import type { BatchRow } from '@watch-and-learn/contracts';
import { RotateCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAction } from '../../api/use-action.ts';
import { RunOutputs } from '../../runs/run-outputs.tsx';
import { runAddress, sessionAddress } from '../../shell/addresses.ts';
import { Button, ButtonLink } from '../../ui/button.tsx';
import { ConfirmDialog } from '../../ui/dialog.tsx';
import { count, dotted, duration } from '../../ui/format.ts';
import { ErrorNote, WarningNote } from '../../ui/states.tsx';
import { RowStatusBadge } from '../statuses.tsx';

/** What the page calls each parameter, by its name. */
export type Labels = Map<string, string>;
export type Retry = (rows?: number[]) => Promise<unknown>;

export function RowDetails({ row, labels, onRetry }: { row: BatchRow; labels: Labels; onRetry: Retry }): ReactNode {
  const { number, status, startedAt, finishedAt, runId, sessionId } = row;
  const [isWarning, setIsWarning] = useState(false);
  const retry = useAction(() => onRetry([number]));
  const values = [
    ...Object.entries(row.arguments).map(([name, value]) => [labels.get(name) ?? name, value]),
    ...Object.entries(row.extra ?? {}).map(([header, value]) => [`${header} (not used)`, value]),
  ];
  const facts = [
    row.line !== undefined && `Line ${row.line} of the file`,
    startedAt && finishedAt && duration(startedAt, finishedAt),
    row.tries > 1 && `run ${count(row.tries, 'time')}`,
  ];
  return (
    <div className="space-y-3">
      <p className="flex flex-wrap items-center gap-2 text-[13px] text-muted">
        <RowStatusBadge status={status} />
        {dotted(facts)}
      </p>
      <ErrorNote message={status === 'failed' ? row.error?.message : undefined} />
      {status === 'unknown' && (
        <WarningNote>{row.error?.message} Look in the site to see whether this row was done.</WarningNote>
      )}
      {row.waitingFor && <WarningNote>{row.waitingFor.message}</WarningNote>}
      <dl className="grid grid-cols-[minmax(0,10rem)_minmax(0,1fr)] gap-x-4 gap-y-1.5 text-[13px] wrap-anywhere">
        {values.map(([label, value], index) => (
          <div key={index} className="contents">
            <dt className="text-muted">{label}</dt>
            <dd className="whitespace-pre-line">{value || <i className="text-muted">empty</i>}</dd>
          </div>
        ))}
      </dl>
      <RunOutputs outputs={row.outputs} />
      <div className="flex flex-wrap gap-2">
        {status === 'waiting' && sessionId && (
          <ButtonLink size="small" variant="primary" href={sessionAddress(sessionId)}>
            Help in its browser
          </ButtonLink>
        )}
        {runId && (
          <ButtonLink size="small" href={runAddress(runId)}>
            See its run, step by step
          </ButtonLink>
        )}
        {status === 'failed' && (
          <Button size="small" icon={RotateCw} pending={retry.pending} onClick={() => retry.start()}>
            Retry this row
          </Button>
        )}
        {status === 'unknown' && (
          <Button size="small" icon={RotateCw} onClick={() => setIsWarning(true)}>
            Run this row again…
          </Button>
        )}
      </div>
      {isWarning && (
        <ConfirmDialog
          title={`Row ${number} may have been done already`}
          description="It had begun, and whether it reached the site cannot be told. If it did, running it again does it twice: a second record, order or message. Look in the site first."
          confirmLabel="It was not done: run it again"
          onConfirm={() => onRetry([number])}
          onClose={() => setIsWarning(false)}
        />
      )}
    </div>
  );
}
