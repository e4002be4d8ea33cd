import type { Batch, RowStatus } from '@watch-and-learn/contracts';
import { Check, CircleDashed, CircleHelp, CirclePause, CircleStop, CircleX, Clock, Hand } from 'lucide-react';
import type { ReactNode } from 'react';
import { type BadgeLook, EnumBadge } from '../ui/badge.tsx';

export const rowLooks: Record<RowStatus, BadgeLook> = {
  succeeded: { label: 'Done', tone: 'good', icon: Check },
  failed: { label: 'Failed', tone: 'bad', icon: CircleX },
  unknown: { label: 'Unknown', tone: 'warn', icon: CircleHelp },
  waiting: { label: 'Needs you', tone: 'warn', icon: Hand },
  running: { label: 'Running', tone: 'accent', icon: CircleDashed },
  queued: { label: 'To do', icon: Clock },
};

const batchLooks: Record<string, BadgeLook> = {
  queued: { label: 'Getting its rows', tone: 'accent', icon: CircleDashed },
  running: { label: 'Running', tone: 'accent', icon: CircleDashed },
  stopping: { label: 'Stopping', tone: 'accent', icon: CircleStop },
  paused: { label: 'Paused', tone: 'warn', icon: CirclePause },
  stopped: { label: 'Stopped', icon: CircleStop },
  succeeded: { label: 'Done', tone: 'good', icon: Check },
  failed: { label: 'Not all done', tone: 'bad', icon: CircleX },
};

export function BatchStatusBadge({ status }: { status: string }): ReactNode {
  return <EnumBadge value={status} looks={batchLooks} />;
}

export function RowStatusBadge({ status }: { status: string }): ReactNode {
  return <EnumBadge value={status} looks={rowLooks} />;
}

export function titleOf({ name, routine }: Batch): string {
  return name || routine.description;
}

/** Such as “48 of 50 rows done, 2 failed”. */
export function progressInWords({ total, counts }: Batch): string {
  const figure = (amount: number): string => amount.toLocaleString('en');
  return [
    `${figure(counts.succeeded)} of ${figure(total)} ${total === 1 ? 'row' : 'rows'} done`,
    counts.failed > 0 && `${figure(counts.failed)} failed`,
    counts.unknown > 0 && `${figure(counts.unknown)} unknown`,
  ]
    .filter(Boolean)
    .join(', ');
}

const fills = { succeeded: 'bg-good', failed: 'bg-bad', unknown: 'bg-warn' };

export function ProgressBar({ batch }: { batch: Batch }): ReactNode {
  const { total, counts } = batch;
  return (
    <div
      role="progressbar"
      aria-label="Progress"
      aria-valuemin={0}
      aria-valuemax={total}
      aria-valuenow={counts.succeeded + counts.failed + counts.unknown}
      aria-valuetext={progressInWords(batch)}
      className="flex h-2 overflow-hidden rounded-full bg-ink/10"
    >
      {(['succeeded', 'failed', 'unknown'] as const).map((status) => (
        <div
          key={status}
          className={`${fills[status]} motion-safe:transition-[width]`}
          style={{ width: `${(100 * counts[status]) / (total || 1)}%`, minWidth: counts[status] > 0 ? 4 : 0 }}
        />
      ))}
    </div>
  );
}
