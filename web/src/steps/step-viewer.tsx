import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { duration } from '../ui/format.ts';
import { ErrorNote } from '../ui/states.tsx';
import { StepPicture } from './step-picture.tsx';
import type { StepView } from './step-view.ts';

interface StepViewerProps {
  steps: StepView[];
  index: number;
  /** With no id, it closes. */
  onShow: (stepId?: string) => void;
}

export function StepViewer({ steps, index, onShow }: StepViewerProps): ReactNode {
  const step = steps[index];
  if (!step) return null;

  const took = step.startedAt && step.finishedAt ? ` · ${duration(step.startedAt, step.finishedAt)}` : '';
  const move = (by: number): void => onShow((steps[index + by] ?? step).id);

  return (
    <Dialog
      width="picture"
      title={step.summary}
      description={`Step ${index + 1} of ${steps.length}${took}`}
      onClose={() => onShow()}
      onKeyDown={({ key }) => {
        if (key === 'ArrowLeft') move(-1);
        if (key === 'ArrowRight') move(1);
      }}
    >
      <div className="space-y-3">
        <ErrorNote message={step.error?.message} />
        <StepPicture step={step} className="w-full" />
        <div className="flex items-start gap-2">
          <details className="min-w-0 flex-1">
            <summary className="w-fit rounded-md py-1.5 text-[13px] text-muted">Technical details</summary>
            <pre tabIndex={0} className="mt-1 max-h-64 overflow-auto rounded-lg bg-sunken p-3 font-mono text-xs">
              {JSON.stringify(step, null, 2)}
            </pre>
          </details>
          {/* Not `disabled`: the button that has the focus would lose it at either end. */}
          <Button size="small" aria-disabled={index === 0} onClick={() => move(-1)}>
            <ChevronLeft />
            Previous
          </Button>
          <Button size="small" aria-disabled={index === steps.length - 1} onClick={() => move(1)}>
            Next
            <ChevronRight />
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
