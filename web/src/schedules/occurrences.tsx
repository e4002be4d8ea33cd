import type { Occurrence, Schedule } from '@watch-and-learn/contracts';
import { Check, CircleSlash, Clock, Hand, Pause, Play, Square, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { path } from '../api/client.ts';
import { useList } from '../api/use-list.ts';
import { batchAddress, runAddress } from '../shell/addresses.ts';
import { type BadgeLook, EnumBadge } from '../ui/badge.tsx';
import { ButtonLink } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { ListCard, Nothing } from '../ui/page.tsx';
import { timeIn } from './times.ts';

const looks: Record<string, BadgeLook> = {
  starting: { label: 'About to start', icon: Clock },
  started: { label: 'Started', icon: Play },
  not_started: { label: 'Not started', tone: 'warn', icon: CircleSlash },
  queued: { label: 'Starting', tone: 'accent', icon: Clock },
  running: { label: 'Running', tone: 'accent', icon: Play },
  waiting: { label: 'Waiting for you', tone: 'warn', icon: Hand },
  succeeded: { label: 'Done', tone: 'good', icon: Check },
  failed: { label: 'Failed', tone: 'bad', icon: X },
  paused: { label: 'Batch paused', tone: 'warn', icon: Pause },
  stopping: { label: 'Stopping', icon: Square },
  stopped: { label: 'Stopped', icon: Square },
};

export function OccurrenceBadge({ occurrence }: { occurrence: Occurrence }): ReactNode {
  return <EnumBadge value={occurrence.outcome ?? occurrence.status} looks={looks} />;
}

/** Where its run or batch can be seen, unless it has none or that is erased. */
export function addressOf({ outcome, runId, batchId }: Occurrence): string | undefined {
  return outcome && (runId ? runAddress(runId) : batchId && batchAddress(batchId));
}

export function HistoryDialog({
  schedule,
  title,
  onClose,
}: {
  schedule: Schedule;
  title: string;
  onClose: () => void;
}): ReactNode {
  const occurrences = useList<Occurrence>(path`/schedules/${schedule.id}/occurrences`);
  return (
    <Dialog
      title={title}
      description={`What became of its latest times, in ${schedule.timeZone} time.`}
      onClose={onClose}
    >
      <ListCard list={occurrences} empty={<Nothing text="It has not been due yet." />}>
        {(occurrence) => {
          const address = addressOf(occurrence);
          return (
            <div className="flex min-h-13 items-center gap-3 px-4 py-2.5 text-[13px]">
              <div className="min-w-0 flex-1">
                {timeIn(schedule.timeZone, occurrence.dueAt)}
                {occurrence.byHand && <span className="text-muted"> · by “Run now”</span>}
                <p className="text-xs wrap-anywhere text-muted">{occurrence.reason?.message}</p>
              </div>
              {address && (
                <ButtonLink variant="quiet" size="small" href={address}>
                  {occurrence.runId ? 'Open run' : 'Open batch'}
                </ButtonLink>
              )}
              <OccurrenceBadge occurrence={occurrence} />
            </div>
          );
        }}
      </ListCard>
    </Dialog>
  );
}
