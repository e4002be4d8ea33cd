import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { dotted, type Facts } from './format.ts';

interface ItemRowProps {
  icon: LucideIcon;
  title: string;
  badges?: ReactNode;
  facts: Facts;
  /** What can be done with it. */
  children?: ReactNode;
}

/** A row that leads nowhere itself. */
export function ItemRow({ icon: Icon, title, badges, facts, children }: ItemRowProps): ReactNode {
  return (
    <div role="group" aria-label={title} className="flex flex-wrap items-center gap-x-3.5 gap-y-2 px-4 py-3">
      <span className="grid size-10 shrink-0 place-items-center rounded-lg bg-sunken text-muted max-sm:hidden">
        <Icon />
      </span>
      <div className="min-w-0 flex-1 basis-40">
        <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <span className="truncate font-medium">{title}</span>
          {badges}
        </p>
        <p className="mt-1 text-xs wrap-anywhere text-muted">{dotted(facts)}</p>
      </div>
      <div className="flex items-center gap-1">{children}</div>
    </div>
  );
}
