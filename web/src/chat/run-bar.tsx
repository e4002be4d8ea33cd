import { clsx } from 'clsx';
import { CirclePause } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunState } from '../session/history.ts';
import { Spinner } from '../ui/button.tsx';
import { RunButtons } from './run-buttons.tsx';
import { Confirmation, FileAnswer, SecretAnswer } from './run-questions.tsx';

const doing: Record<string, string> = { routine: 'Replaying a routine…', agent: 'The agent is working…' };

function headlineOf({ status, via, waitingFor }: RunState): string {
  if (status === 'waiting') return waitingFor?.reason === 'control' ? 'Paused' : 'Waiting for you';
  return doing[via] ?? 'Working…';
}

/** The run under way, pinned above the message box so that Stop never scrolls away. */
export function RunBar({ run }: { run: RunState }): ReactNode {
  const waiting = run.status === 'waiting';
  return (
    <div
      role="group"
      aria-label="Current run"
      className={clsx('rounded-xl border p-1.5 text-[13px]', waiting ? 'border-warn/30 bg-warn-soft' : 'bg-canvas')}
    >
      <div className="flex items-center gap-1.5 pl-1.5">
        {waiting ? <CirclePause className="text-warn" /> : <Spinner className="text-accent-ink" />}
        <p role="status" className="flex-1 truncate font-medium">
          {headlineOf(run)}
        </p>
        <RunButtons run={run} />
      </div>
      {waiting && run.waitingFor?.secret && (
        <SecretAnswer key={run.waitingFor.parameter} runId={run.id} waitingFor={run.waitingFor} />
      )}
      {waiting && run.waitingFor?.file && <FileAnswer runId={run.id} multiple={run.waitingFor.file.multiple} />}
      {waiting && run.waitingFor?.reason === 'confirmation' && <Confirmation runId={run.id} />}
    </div>
  );
}
