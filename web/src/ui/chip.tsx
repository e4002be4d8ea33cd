import { type LucideIcon, X } from 'lucide-react';
import type { ReactNode } from 'react';

interface ChipProps {
  label: string;
  icon?: LucideIcon;
  removeLabel: string;
  onRemove: () => void;
}

/** One of several things, which can be taken out. */
export function Chip({ label, icon: Icon, removeLabel, onRemove }: ChipProps): ReactNode {
  return (
    <span className="inline-flex max-w-full items-center gap-1 rounded-md bg-ink/7 pl-2 text-xs font-medium">
      {Icon && <Icon className="size-3.5 text-muted" />}
      <span className="truncate">{label}</span>
      <button
        type="button"
        aria-label={removeLabel}
        className="grid size-6 shrink-0 place-items-center rounded-md text-muted hover:bg-ink/8 hover:text-ink"
        onClick={onRemove}
      >
        <X className="size-3" />
      </button>
    </span>
  );
}
