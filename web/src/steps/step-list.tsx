import { Check, CircleHelp, CircleMinus, CircleX, LoaderCircle, type LucideIcon } from 'lucide-react';
import { memo, type ReactNode, useState } from 'react';
import { StepPicture } from './step-picture.tsx';
import type { StepView } from './step-view.ts';
import { StepViewer } from './step-viewer.tsx';

interface StatusLook {
  icon: LucideIcon;
  label: string;
  className: string;
}

const statuses: Record<string, StatusLook> = {
  running: { icon: LoaderCircle, label: 'Running', className: 'text-accent-ink motion-safe:animate-spin' },
  done: { icon: Check, label: 'Done', className: 'text-good' },
  failed: { icon: CircleX, label: 'Failed', className: 'text-bad' },
  skipped: { icon: CircleMinus, label: 'Skipped', className: 'text-muted' },
  unknown: { icon: CircleHelp, label: 'It is not known whether this happened', className: 'text-warn' },
};

export function StepStatus({ status }: { status: string }): ReactNode {
  const {
    icon: Icon,
    label,
    className,
  } = statuses[status] ?? { icon: CircleHelp, label: status, className: 'text-muted' };
  return (
    <span role="img" aria-label={label} title={label}>
      <Icon className={className} />
    </span>
  );
}

const skips: Record<string, string> = {
  absent: 'Not needed this time',
  done_by_hand: 'You did this by hand',
  unchecked: 'Left out, and not checked',
};

export function remarkOn({ each, repairedBy, skippedBecause }: StepView): string | undefined {
  if (each) return `Repeated for each item of “${each}”`;
  if (repairedBy) return repairedBy === 'model' ? 'Repaired by the model' : 'Repaired by hand';
  return skippedBecause && skips[skippedBecause];
}

export const StepList = memo(function StepList({ label, steps }: { label: string; steps: StepView[] }): ReactNode {
  const [openId, setOpenId] = useState<string>();
  const openIndex = steps.findIndex(({ id }) => id === openId);

  return (
    <>
      <ol aria-label={label} className="p-1">
        {steps.map((step) => (
          <li key={step.id}>
            <button
              type="button"
              aria-haspopup="dialog"
              onClick={() => setOpenId(step.id)}
              className="flex w-full items-center gap-2.5 rounded-lg p-1.5 pr-2 text-left text-[13px] -outline-offset-2 transition-colors hover:bg-sunken/60"
            >
              <StepPicture step={step} thumbnail className="w-16" />
              <span className="min-w-0 flex-1 leading-snug wrap-anywhere">
                <span className="line-clamp-3">{step.summary}</span>
                {remarkOn(step) && <span className="mt-0.5 block text-xs text-muted">{remarkOn(step)}</span>}
                {step.error && <span className="mt-0.5 line-clamp-2 text-xs text-bad">{step.error.message}</span>}
              </span>
              {step.status && <StepStatus status={step.status} />}
            </button>
          </li>
        ))}
      </ol>
      <StepViewer steps={steps} index={openIndex} onShow={setOpenId} />
    </>
  );
});
