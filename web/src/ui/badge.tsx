import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

export const tones = {
  neutral: 'bg-sunken text-muted',
  accent: 'bg-accent-soft text-accent-ink',
  good: 'bg-good-soft text-good',
  warn: 'bg-warn-soft text-warn',
  bad: 'bg-bad-soft text-bad',
};
export type Tone = keyof typeof tones;

export interface BadgeLook {
  label: string;
  tone?: Tone;
  icon?: LucideIcon;
}

export function Badge({ label, tone = 'neutral', icon: Icon }: BadgeLook): ReactNode {
  return (
    <span
      className={clsx(
        'inline-flex h-5.5 shrink-0 items-center gap-1 rounded-md px-1.5 text-xs font-medium',
        tones[tone],
      )}
    >
      {Icon && <Icon className="size-3" />}
      {label}
    </span>
  );
}

/** For an open enum: a value from a later release shows as itself. */
export function EnumBadge({ value, looks }: { value: string; looks: Record<string, BadgeLook> }): ReactNode {
  return <Badge {...(looks[value] ?? { label: value })} />;
}
