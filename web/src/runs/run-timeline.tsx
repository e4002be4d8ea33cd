import { clsx } from 'clsx';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { remarkOn, StepStatus } from '../steps/step-list.tsx';
import { StepPicture } from '../steps/step-picture.tsx';
import type { StepView } from '../steps/step-view.ts';
import { IconButton } from '../ui/button.tsx';
import { dotted, duration } from '../ui/format.ts';
import { Nothing } from '../ui/page.tsx';
import { ErrorNote } from '../ui/states.tsx';

const moves: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

export function RunTimeline({ moments, startedAt }: { moments: StepView[]; startedAt: string }): ReactNode {
  const [index, setIndex] = useState(0);
  const strip = useRef<HTMLOListElement>(null);
  useEffect(() => {
    const [list, item] = [strip.current, strip.current?.children[index] as HTMLElement | undefined];
    // `scrollIntoView` would move the page as well.
    if (list && item) list.scrollLeft = item.offsetLeft - (list.clientWidth - item.clientWidth) / 2;
  }, [index]);

  const shown = moments[index];
  if (!shown) {
    return (
      <div className="card">
        <Nothing text="It has taken no step in the browser." />
      </div>
    );
  }

  const move = (by: number): void => setIndex(Math.min(moments.length - 1, Math.max(0, index + by)));
  function onKeyDown(event: KeyboardEvent): void {
    const by = moves[event.key];
    if (!by || event.altKey) return;
    event.preventDefault();
    move(by);
  }
  const facts = [
    `${index + 1} of ${moments.length}`,
    shown.startedAt && `began after ${duration(startedAt, shown.startedAt)}`,
    shown.startedAt && shown.finishedAt && `took ${duration(shown.startedAt, shown.finishedAt)}`,
    remarkOn(shown),
  ];

  return (
    <div className="card overflow-hidden" onKeyDown={onKeyDown}>
      <ol ref={strip} aria-label="Steps of the run" className="relative flex gap-1 overflow-x-auto border-b p-2">
        {moments.map((step, place) => (
          <li key={step.id}>
            <button
              type="button"
              aria-current={place === index ? 'step' : undefined}
              onClick={() => setIndex(place)}
              className={clsx(
                'block h-full w-34 rounded-lg p-1.5 text-left text-xs -outline-offset-2',
                place === index ? 'bg-accent-soft ring-1 ring-accent ring-inset' : 'hover:bg-sunken',
              )}
            >
              <StepPicture step={step} thumbnail className="w-full" />
              <span className="mt-1.5 flex items-start gap-1">
                <span className="line-clamp-2 h-8 min-w-0 flex-1 wrap-anywhere">{step.summary}</span>
                {step.status && <StepStatus status={step.status} />}
              </span>
            </button>
          </li>
        ))}
      </ol>
      <div className="space-y-3 p-4">
        <div className="flex items-center gap-1">
          <div aria-live="polite" className="min-w-0 flex-1">
            <h3 className="font-medium wrap-anywhere">{shown.summary}</h3>
            <p className="mt-0.5 text-xs text-muted">{dotted(facts)}</p>
          </div>
          <IconButton label="Previous step" icon={ChevronLeft} aria-disabled={index === 0} onClick={() => move(-1)} />
          <IconButton
            label="Next step"
            icon={ChevronRight}
            aria-disabled={index === moments.length - 1}
            onClick={() => move(1)}
          />
        </div>
        <ErrorNote message={shown.error?.message} />
        <StepPicture step={shown} alt={shown.status ? undefined : shown.summary} className="w-full" />
      </div>
    </div>
  );
}
