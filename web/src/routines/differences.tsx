import type { Difference } from '@watch-and-learn/contracts';
import { ArrowUpDown, Minus, Pencil, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { type BadgeLook, EnumBadge } from '../ui/badge.tsx';

const changes: Record<string, BadgeLook> = {
  added: { label: 'Added', tone: 'good', icon: Plus },
  removed: { label: 'Removed', tone: 'bad', icon: Minus },
  moved: { label: 'Moved', icon: ArrowUpDown },
  changed: { label: 'Changed', tone: 'warn', icon: Pencil },
};

/** A step's own text says that it is one. */
const subjects: Record<string, string> = { wording: 'Wording: ', parameter: 'Parameter ', output: 'Output ' };

export function Differences({ label, differences }: { label: string; differences: Difference[] }): ReactNode {
  return (
    <ul aria-label={label} className="mt-2.5 space-y-2 empty:hidden">
      {differences.map(({ subject, change, text, details }, index) => (
        <li key={index} className="flex items-start gap-2">
          <span className="flex w-20 shrink-0">
            <EnumBadge value={change} looks={changes} />
          </span>
          <span className="min-w-0 leading-5.5 wrap-anywhere">
            {subjects[subject]}
            {text}
            {details?.map((detail) => (
              <span key={detail} className="block text-xs text-muted">
                {detail}
              </span>
            ))}
          </span>
        </li>
      ))}
    </ul>
  );
}
