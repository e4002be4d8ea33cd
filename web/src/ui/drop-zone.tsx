import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Spinner } from './button.tsx';

interface DropZoneProps {
  label: string;
  icon: LucideIcon;
  title: string;
  hint: string;
  accept?: string;
  multiple?: boolean;
  pending?: boolean;
  onFiles: (files: File[]) => void;
}

export function DropZone({ label, icon: Icon, title, hint, pending, onFiles, ...input }: DropZoneProps): ReactNode {
  const [isOver, setIsOver] = useState(false);
  return (
    <label
      className={clsx(
        'relative flex cursor-pointer items-center gap-3.5 rounded-xl border border-dashed px-4 py-5 transition-colors',
        'outline-offset-2 outline-accent-ink has-focus-visible:outline-2',
        isOver ? 'border-accent bg-accent-soft' : 'border-line-strong hover:bg-sunken/50',
      )}
      onDragOver={(event) => {
        event.preventDefault();
        setIsOver(true);
      }}
      onDragLeave={() => setIsOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setIsOver(false);
        onFiles([...event.dataTransfer.files]);
      }}
    >
      <input
        type="file"
        aria-label={label}
        className="sr-only"
        {...input}
        onChange={({ target }) => {
          onFiles([...(target.files ?? [])]);
          // So that the same file, once mended, can be chosen again.
          target.value = '';
        }}
      />
      <span className="grid size-10 shrink-0 place-items-center rounded-lg bg-accent-soft text-accent-ink">
        {pending ? <Spinner /> : <Icon />}
      </span>
      <span className="min-w-0">
        <span className="block font-medium wrap-anywhere">{title}</span>
        <span className="mt-0.5 block text-xs leading-normal wrap-anywhere text-muted">{hint}</span>
      </span>
    </label>
  );
}
