import { Workflow } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { DeleteRunButton } from '../runs/delete-run.tsx';
import { costOf, wayOf } from '../runs/run-facts.ts';
import { FeedBatchLinks } from '../batches/batch-links.tsx';
import { RunOutputs } from '../runs/run-outputs.tsx';
import { RunStatusBadge } from '../runs/run-status.tsx';
import type { RunState } from '../session/history.ts';
import { routineAddress, runAddress } from '../shell/addresses.ts';
import { duration } from '../ui/format.ts';
import { ErrorNote } from '../ui/states.tsx';
import { SaveRun } from './save-run.tsx';
import { Suggestion } from './suggestion.tsx';

export function RunOutcome({
  run,
  onSuggest,
  onDeleted,
}: {
  run: RunState;
  onSuggest: ((text: string) => void) | undefined;
  onDeleted: () => void;
}): ReactNode {
  const way = wayOf(run);
  // What the reply has said is not shown again.
  const reused = Object.entries(run.routine?.reused ?? {}).filter(([, value]) => !run.message.includes(`“${value}”`));
  const unsaid = run.error && !run.message.includes(run.error.message) ? run.error.message : undefined;
  const offerRoutines = onSuggest && run.suggestions && run.suggestions.length > 0;

  return (
    <div className="space-y-2.5">
      <ErrorNote message={unsaid} />
      <RunOutputs outputs={run.outputs} />
      <FeedBatchLinks run={run} />
      <Values title="Reused as taught" values={Object.fromEntries(reused)} />
      {offerRoutines && (
        <div role="group" aria-label="Nearest routines" className="space-y-1.5">
          {run.suggestions?.map(({ routineId, description }) => (
            <Suggestion key={routineId} icon={Workflow} text={description} onChoose={onSuggest} />
          ))}
        </div>
      )}
      {run.savable && <SaveRun runId={run.id} onSuggest={onSuggest} />}
      <p data-testid="outcome" className="flex items-center gap-x-2 text-xs text-muted">
        <RunStatusBadge status={run.status} />
        <span title={run.usage.model}>
          {run.routine ? (
            <Link href={routineAddress(run.routine.id)} title={run.routine.description} className="link">
              {way}
            </Link>
          ) : (
            way
          )}
          {` · ${costOf(run)}`}
          {run.finishedAt && ` · ${duration(run.createdAt, run.finishedAt)}`}
        </span>
        <Link href={runAddress(run.id)} className="link">
          Timeline
        </Link>
        <span className="-my-1.5 ml-auto flex">
          <DeleteRunButton runId={run.id} onDeleted={onDeleted} />
        </span>
      </p>
    </div>
  );
}

function Values({ title, values }: { title: string; values: Record<string, unknown> }): ReactNode {
  if (Object.keys(values).length === 0) return null;
  return (
    <div role="group" aria-label={title} className="rounded-lg bg-canvas px-3 py-2 text-xs">
      <p className="mb-1 font-medium">{title}</p>
      <dl className="grid grid-cols-[fit-content(40%)_1fr] gap-x-3 gap-y-0.5 wrap-anywhere">
        {Object.entries(values).map(([name, value]) => (
          <div key={name} className="contents">
            <dt className="text-muted">{name}</dt>
            <dd className="max-h-24 overflow-y-auto">{typeof value === 'string' ? value : JSON.stringify(value)}</dd>
          </div>
        ))}
      </dl>
    </div>
  );
}
