import { Paperclip, X } from 'lucide-react';
import type { ReactNode } from 'react';

/** A file that has been chosen and can be taken back. */
export function FileChip({ name, onRemove }: { name: string; onRemove: () => void }): ReactNode {
  return (
    <span className="inline-flex max-w-full items-center gap-1.5 rounded-lg border bg-canvas py-0.5 pr-0.5 pl-2 text-[13px]">
      <Paperclip className="size-3.5 text-muted" />
      <span className="truncate font-medium">{name}</span>
      <button
        type="button"
        aria-label={`Remove ${name}`}
        className="grid size-6 shrink-0 place-items-center rounded-md text-muted hover:bg-ink/6 hover:text-ink"
        onClick={onRemove}
      >
        <X className="size-3.5" />
      </button>
    </span>
  );
}
