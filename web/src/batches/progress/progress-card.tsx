import { type Batch, isBatchAtRest } from '@watch-and-learn/contracts';
import { Play, RotateCw, Square } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAction } from '../../api/use-action.ts';
import { runAddress } from '../../shell/addresses.ts';
import { Button, ButtonLink } from '../../ui/button.tsx';
import { count } from '../../ui/format.ts';
import { WarningNote } from '../../ui/states.tsx';
import { BrowsersField } from '../browsers-field.tsx';
import { BatchStatusBadge, ProgressBar, progressInWords } from '../statuses.tsx';

export type Steer = (verb: 'stop' | 'resume' | 'retry', body?: object) => Promise<unknown>;

function timeLeft(seconds: number): string {
  if (seconds < 55) return 'Less than a minute left';
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `About ${count(minutes, 'minute')} left`;
  return `About ${Math.floor(minutes / 60)} h ${minutes % 60} min left`;
}

function outlook({ status, secondsLeft }: Batch): string | undefined {
  if (status === 'stopping') return 'Finishing the rows under way';
  if (status !== 'running') return undefined;
  return secondsLeft === undefined ? 'Working out the time left…' : timeLeft(secondsLeft);
}

export function ProgressCard({ batch, steer }: { batch: Batch; steer: Steer }): ReactNode {
  const { status, counts, message, pausedBecause, sourceRunId } = batch;
  const [browsers, setBrowsers] = useState(batch.browsers);
  const stop = useAction(() => steer('stop'));
  const resume = useAction(() => steer('resume', { browsers }));
  const retry = useAction(() => steer('retry'));
  const isTried = status === 'paused' && pausedBecause === 'tried';
  const lacksRows = status === 'failed' && batch.total === 0;
  const canResume = (status === 'paused' || status === 'stopped') && (counts.queued > 0 || batch.total === 0);
  return (
    <section aria-label="How far it is" className="card space-y-3.5 p-4">
      <div className="flex flex-wrap items-center gap-x-2.5 gap-y-1">
        <span role="status" data-testid="batch-status" className="flex">
          <BatchStatusBadge status={status} />
        </span>
        <p className="flex-1 basis-48 font-medium tabular-nums">{progressInWords(batch)}</p>
        <p className="text-[13px] text-muted">{outlook(batch)}</p>
      </div>
      <ProgressBar batch={batch} />
      {message && !isTried && <WarningNote>{message}</WarningNote>}
      {counts.unknown > 0 && (
        <WarningNote>
          Whether {count(counts.unknown, 'row')} reached the site is unknown. Such a row never runs again by itself:
          look in the site, then open the row below.
        </WarningNote>
      )}
      {canResume && (
        <div className="max-w-sm">
          <BrowsersField value={browsers} onChange={setBrowsers} />
        </div>
      )}
      <div className="flex flex-wrap gap-2 empty:hidden">
        {!isBatchAtRest(batch) && (
          <Button icon={Square} disabled={status === 'stopping'} pending={stop.pending} onClick={() => stop.start()}>
            Stop
          </Button>
        )}
        {canResume && (
          <Button variant="primary" icon={Play} pending={resume.pending} onClick={() => resume.start()}>
            {isTried ? 'Run the rest' : 'Resume'}
          </Button>
        )}
        {(counts.failed > 0 || lacksRows) && (
          <Button icon={RotateCw} pending={retry.pending} onClick={() => retry.start()}>
            {lacksRows ? 'Try again' : 'Retry failed rows'}
          </Button>
        )}
        {sourceRunId && (
          <ButtonLink variant="quiet" href={runAddress(sourceRunId)}>
            See the run that gives its rows
          </ButtonLink>
        )}
      </div>
    </section>
  );
}
