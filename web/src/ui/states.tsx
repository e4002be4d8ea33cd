import { clsx } from 'clsx';
import { CircleAlert, type LucideIcon, RotateCw, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Tone, tones } from './badge.tsx';
import { Button, Spinner } from './button.tsx';

interface EmptyStateProps {
  icon: LucideIcon;
  tone?: Tone;
  title: string;
  text: string;
  /** The next action. */
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, tone = 'neutral', title, text, children }: EmptyStateProps): ReactNode {
  return (
    <div className="m-auto flex max-w-md flex-col items-center px-6 py-10 text-center">
      <span className={clsx('mb-4 grid size-11 place-items-center rounded-xl', tones[tone])}>
        <Icon className="size-5" />
      </span>
      <h2 className="text-base font-semibold">{title}</h2>
      <p className="mt-1 leading-relaxed text-pretty wrap-anywhere text-muted">{text}</p>
      {children && <div className="mt-5 flex flex-wrap justify-center gap-2">{children}</div>}
    </div>
  );
}

export function ErrorState({ title, error, onRetry }: { title: string; error: Error; onRetry: () => void }): ReactNode {
  return (
    <EmptyState icon={CircleAlert} tone="bad" title={title} text={error.message}>
      <Button icon={RotateCw} onClick={onRetry}>
        Try again
      </Button>
    </EmptyState>
  );
}

export function Loading({ label }: { label: string }): ReactNode {
  return (
    <p role="status" className="m-auto flex items-center justify-center gap-2 p-10 text-muted">
      <Spinner />
      {label}
    </p>
  );
}

const note = 'flex gap-2 rounded-lg px-3 py-2 text-[13px] leading-5 wrap-anywhere';

export function ErrorNote({ message }: { message: string | undefined }): ReactNode {
  if (!message) return null;
  return (
    <p role="alert" className={clsx(note, tones.bad)}>
      <CircleAlert className="mt-0.5" />
      {message}
    </p>
  );
}

/** Something to know, which is no error. */
export function WarningNote({ children }: { children: ReactNode }): ReactNode {
  return (
    <div role="status" className={clsx(note, tones.warn)}>
      <TriangleAlert className="mt-0.5" />
      <div>{children}</div>
    </div>
  );
}
