import type { Occurrence, Schedule } from '@watch-and-learn/contracts';
import { History, Pause, Pencil, Play, Zap } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { create, path, request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { routineAddress } from '../shell/addresses.ts';
import { Badge } from '../ui/badge.tsx';
import { Button, IconButton } from '../ui/button.tsx';
import { DeleteButton } from '../ui/delete-button.tsx';
import { addressOf, HistoryDialog, OccurrenceBadge } from './occurrences.tsx';
import { ScheduleDialog } from './schedule-dialog.tsx';
import { timeIn } from './times.ts';

function troubleOf({ problem, pausedBecause, latest }: Schedule): string | undefined {
  if (problem) return `It cannot start. ${problem}`;
  return pausedBecause === 'restored' ? 'It was paused when a backup was restored.' : latest?.reason?.message;
}

export function ScheduleRow({ schedule, onChanged }: { schedule: Schedule; onChanged: () => void }): ReactNode {
  const { id, name, routineDescription, sourceDescription, words, timeZone, paused, latest } = schedule;
  const [dialog, setDialog] = useState<'edit' | 'history'>();
  const close = (): void => setDialog(undefined);
  const route = path`/schedules/${id}`;
  const title = name ?? routineDescription ?? 'A routine that is gone';
  const [next] = schedule.nextTimes;
  const trouble = troubleOf(schedule);
  const latestAddress = latest && addressOf(latest);
  const values = Object.values(schedule.arguments).flat().join(', ');

  const toggle = useAction(() => request('PATCH', route, { paused: !paused }).then(onChanged));
  const runNow = useAction(async () => {
    const { reason } = await create<Occurrence>(`${route}/run`);
    toast(reason ? `It has not started. ${reason.message}` : 'Started.');
    onChanged();
  });

  return (
    <div role="group" aria-label={title} className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
      <div className="min-w-0 flex-1 basis-64 space-y-1 text-xs wrap-anywhere text-muted">
        <p className="flex items-center gap-2 text-sm font-medium text-ink">
          {routineDescription ? (
            <Link href={routineAddress(schedule.routineId)} className="truncate hover:underline">
              {title}
            </Link>
          ) : (
            <span className="truncate">{title}</span>
          )}
          {paused && <Badge icon={Pause} label="Paused" />}
        </p>
        {sourceDescription && <p>For each row of “{sourceDescription}”</p>}
        {values && <p className="truncate">With {values}</p>}
        <p>
          {words} ({timeZone}){next && ` · next ${timeIn(timeZone, next)}`}
        </p>
        {latest && (
          <p className="flex items-center gap-2">
            <OccurrenceBadge occurrence={latest} />
            {latestAddress ? (
              <Link href={latestAddress} className="underline">
                {timeIn(timeZone, latest.dueAt)}
              </Link>
            ) : (
              timeIn(timeZone, latest.dueAt)
            )}
          </p>
        )}
        {trouble && <p className="text-warn">{trouble}</p>}
      </div>
      <div className="flex items-center gap-1">
        <Button size="small" icon={Zap} pending={runNow.pending} onClick={() => runNow.start()}>
          Run now
        </Button>
        <IconButton
          label={paused ? 'Resume' : 'Pause'}
          icon={paused ? Play : Pause}
          pending={toggle.pending}
          onClick={() => toggle.start()}
        />
        <IconButton label="History" icon={History} onClick={() => setDialog('history')} />
        <IconButton label="Edit schedule" icon={Pencil} onClick={() => setDialog('edit')} />
        <DeleteButton
          iconOnly
          label="Delete schedule"
          question="Delete this schedule?"
          consequence="Its routine and its past runs stay, and a run under way goes on."
          onConfirm={() => request('DELETE', route).then(onChanged)}
        />
      </div>
      {dialog === 'edit' && <ScheduleDialog schedule={schedule} onSaved={onChanged} onClose={close} />}
      {dialog === 'history' && <HistoryDialog schedule={schedule} title={title} onClose={close} />}
    </div>
  );
}
