import type { ShownStep } from '@watch-and-learn/contracts';
import { ChevronRight, Hand, Plug } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { FileLink } from '../files/file-link.tsx';
import type { Entry, History } from '../session/history.ts';
import { StepList } from '../steps/step-list.tsx';
import { LessonCard, RecordingCard } from '../teach/recording-card.tsx';
import { count } from '../ui/format.ts';
import { ErrorNote } from '../ui/states.tsx';
import { Reply } from './reply.tsx';
import { RunOutcome } from './run-outcome.tsx';

interface TimelineProps {
  sessionId: string;
  history: History;
  over: boolean;
  onSuggest: ((text: string) => void) | undefined;
}

export function Timeline({
  sessionId,
  history: { entries, runs, recording },
  over,
  onSuggest,
}: TimelineProps): ReactNode {
  // An ended session's socket has closed, so no event tells of these.
  const [deleted, setDeleted] = useState<string[]>([]);
  const shown = entries.filter((entry) => !('runId' in entry && deleted.includes(entry.runId)));

  function show(entry: Entry): ReactNode {
    switch (entry.kind) {
      case 'message':
        if (entry.role === 'user') return <UserMessage text={entry.text} />;
        return <Reply text={entry.text} byModel={Boolean(runs[entry.runId]?.usage.modelCalls)} />;
      case 'run-steps':
        return (
          <div className="card">
            <StepList label="Steps" steps={entry.steps} />
          </div>
        );
      case 'client-steps':
        return (
          <div className="card">
            <p className="flex items-center gap-1.5 px-2.5 pt-2 text-xs text-muted">
              <Plug className="size-3.5" />
              Your MCP client
            </p>
            <StepList label="Steps of your MCP client" steps={entry.steps} />
          </div>
        );
      case 'outcome': {
        const run = runs[entry.runId];
        return run && <RunOutcome run={run} onSuggest={onSuggest} onDeleted={() => setDeleted([...deleted, run.id])} />;
      }
      case 'attached':
        return (
          <div role="group" aria-label="Attached" className="-mb-1.5 flex flex-wrap justify-end gap-1.5">
            {entry.files.map((file) => (
              <FileLink key={file.id} file={file} />
            ))}
          </div>
        );
      case 'download':
        return (
          <p className="flex items-center gap-2 text-xs text-muted">
            Downloaded <FileLink file={entry.file} />
          </p>
        );
      case 'failed-download':
        return <ErrorNote message={entry.message} />;
      case 'by-hand':
        return <ByHand steps={entry.steps} />;
      case 'recording':
        return (
          <LessonCard
            steps={entry.steps}
            routine={entry.routine}
            interrupted={entry.interrupted}
            onSuggest={onSuggest}
          />
        );
    }
  }

  return (
    <div role="log" aria-label="Conversation" className="flex flex-col gap-3">
      {shown.map((entry) => (
        <div key={entry.seq} className={entry.kind === 'outcome' ? '-mt-1 mb-2' : undefined}>
          {show(entry)}
        </div>
      ))}
      {recording &&
        (over ? (
          <LessonCard steps={recording.steps} routine={undefined} interrupted onSuggest={undefined} />
        ) : (
          <RecordingCard sessionId={sessionId} steps={recording.steps} />
        ))}
    </div>
  );
}

function UserMessage({ text }: { text: string }): ReactNode {
  return (
    <p className="ml-auto w-fit max-w-[88%] rounded-2xl rounded-br-md bg-accent px-3.5 py-2 leading-snug wrap-anywhere whitespace-pre-wrap text-white">
      <span className="sr-only">You: </span>
      {text}
    </p>
  );
}

function ByHand({ steps }: { steps: ShownStep[] }): ReactNode {
  return (
    <details className="group text-xs text-muted">
      <summary className="flex w-fit list-none items-center gap-1.5 rounded-md hover:text-ink">
        <Hand className="size-3.5" />
        You did {count(steps.length, 'step')} by hand
        <ChevronRight className="size-3.5 transition-transform group-open:rotate-90" />
      </summary>
      <ol className="mt-1.5 ml-1.5 space-y-1 border-l pl-3.5 wrap-anywhere">
        {steps.map(({ id, summary }) => (
          <li key={id}>{summary}</li>
        ))}
      </ol>
    </details>
  );
}
