import type { Routine } from '@watch-and-learn/contracts';
import { ChevronRight } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { routineAddress } from '../shell/addresses.ts';
import { StepPicture } from '../steps/step-picture.tsx';
import { Badge } from '../ui/badge.tsx';
import { count, moment } from '../ui/format.ts';
import { row, rowLink } from '../ui/page.tsx';
import { SharedBadge } from './share-button.tsx';
import { Wording } from './wording.tsx';

export function RoutineRow({ routine }: { routine: Routine }): ReactNode {
  const lastStep = routine.steps.at(-1);
  return (
    <div className={row}>
      <Link href={routineAddress(routine.id)} className={rowLink}>
        {lastStep && <StepPicture step={lastStep} thumbnail className="w-16" />}
        <span className="min-w-0 flex-1">
          <span className="block truncate font-medium">
            <Wording lesson={routine} />
          </span>
          <span className="mt-1 flex flex-wrap items-center gap-1.5 text-xs text-muted">
            <span className="mr-1">
              {count(routine.steps.length, 'step')} · {moment(routine.updatedAt)}
            </span>
            <SharedBadge routine={routine} />
            {routine.tags.map((tag) => (
              <Badge key={tag} label={tag} />
            ))}
          </span>
        </span>
        <ChevronRight className="text-muted" />
      </Link>
    </div>
  );
}
