import { clsx } from 'clsx';
import { CirclePause } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { path, request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import type { RunState } from '../session/history.ts';
import { Button, Spinner } from '../ui/button.tsx';
import { Form } from '../ui/form.tsx';
import { ErrorNote } from '../ui/states.tsx';
import { RunButtons } from './run-buttons.tsx';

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
      {waiting && run.waitingFor?.secret && <SecretAnswer key={run.waitingFor.parameter} runId={run.id} />}
    </div>
  );
}

function SecretAnswer({ runId }: { runId: string }): ReactNode {
  const [text, setText] = useState('');
  const answer = useAction(() => request('POST', path`/runs/${runId}/resume`, { text }), 'inline');
  return (
    <Form className="space-y-2 p-1.5" onSubmit={() => answer.start()}>
      <div className="flex gap-1.5">
        <input
          type="password"
          aria-label="Secret value"
          placeholder="Never stored or shown"
          autoComplete="off"
          autoFocus
          required
          className="field h-9"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <Button type="submit" variant="primary" pending={answer.pending}>
          Continue
        </Button>
      </div>
      <ErrorNote message={answer.error?.message} />
    </Form>
  );
}
