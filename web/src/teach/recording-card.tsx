import type { ShownStep } from '@watch-and-learn/contracts';
import { CircleCheck, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { routineAddress } from '../shell/addresses.ts';
import { StepList } from '../steps/step-list.tsx';
import { Button, ButtonLink } from '../ui/button.tsx';
import { count } from '../ui/format.ts';
import { MarkedOutputs } from './marked-outputs.tsx';

export function RecordingLight(): ReactNode {
  return (
    <span className="flex items-center gap-2 text-[13px] font-semibold text-bad">
      <span className="size-2 rounded-full bg-danger ring-3 ring-danger/20" />
      Recording
    </span>
  );
}

export function RecordingCard({ sessionId, steps }: { sessionId: string; steps: ShownStep[] }): ReactNode {
  return (
    <div className="card overflow-hidden border-danger/40">
      <div className="flex items-center justify-between bg-bad-soft px-3.5 py-2">
        <RecordingLight />
        <span className="text-xs text-muted">{count(steps.length, 'step')}</span>
      </div>
      {steps.length > 0 && <StepList label="Recorded steps" steps={steps} />}
      <MarkedOutputs sessionId={sessionId} steps={steps} />
      <p className="border-t px-3.5 py-2.5 text-xs leading-normal text-muted">
        Do the task once in the browser, then press Finish. Mark output picks what each run should return. Passwords are
        never recorded.
      </p>
    </div>
  );
}

interface LessonCardProps {
  steps: ShownStep[];
  routine: { id: string; description: string } | undefined;
  interrupted: boolean | undefined;
  onSuggest: ((text: string) => void) | undefined;
}

export function LessonCard({ steps, routine, interrupted, onSuggest }: LessonCardProps): ReactNode {
  if (interrupted) {
    return (
      <div className="card overflow-hidden">
        <p className="border-b bg-warn-soft px-3.5 py-2 text-xs font-medium text-warn">
          The session ended before this recording was saved.
        </p>
        <StepList label="Steps that were not saved" steps={steps} />
      </div>
    );
  }
  if (!routine) {
    return (
      <p className="flex items-center justify-center gap-1.5 text-xs text-muted">
        <Trash2 className="size-3.5" />A recording of {count(steps.length, 'step')} was not saved
      </p>
    );
  }
  return <SavedRoutine routine={routine} onSuggest={onSuggest} />;
}

interface SavedRoutineProps extends Pick<LessonCardProps, 'onSuggest'> {
  routine: { id: string; description: string };
}

export function SavedRoutine({ routine, onSuggest }: SavedRoutineProps): ReactNode {
  return (
    <div className="card p-3.5">
      <p className="flex items-center gap-1.5 text-xs font-medium text-good">
        <CircleCheck className="size-3.5" />
        Routine saved
      </p>
      <p className="mt-1.5 line-clamp-4 leading-snug font-medium wrap-anywhere">{routine.description}</p>
      <div className="mt-3 flex flex-wrap gap-1.5">
        {onSuggest && (
          <Button size="small" onClick={() => onSuggest(routine.description)}>
            Try it with new values
          </Button>
        )}
        <ButtonLink size="small" variant={onSuggest ? 'quiet' : 'secondary'} href={routineAddress(routine.id)}>
          Open routine
        </ButtonLink>
      </div>
    </div>
  );
}
