import { clsx } from 'clsx';
import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { tones } from '../ui/badge.tsx';

/** Something to know, which is no error. */
export function Note({ children }: { children: ReactNode }): ReactNode {
  return (
    <p
      role="status"
      className={clsx('flex gap-2 rounded-lg px-3 py-2 text-[13px] leading-5 wrap-anywhere', tones.warn)}
    >
      <TriangleAlert className="mt-0.5" />
      <span>{children}</span>
    </p>
  );
}
