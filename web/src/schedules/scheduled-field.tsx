import type { ReactNode } from 'react';
import { ArgumentField, type ArgumentFieldProps } from '../routines/argument-field.tsx';
import { TextField } from '../ui/field.tsx';

/** An argument that is kept for later runs: never a secret, and a date may be one that moves. */
export function ScheduledField({ parameter, ...field }: ArgumentFieldProps): ReactNode {
  const { label, secret, kind, dateOrder, required, example } = parameter;
  if (secret) {
    return (
      <p className="text-[13px] text-muted">
        “{label}” comes from your saved secrets. Without one, each run waits for you to give it.
      </p>
    );
  }
  if (kind === 'date' && dateOrder !== 'unknown') {
    const hint = 'A date, or words such as “yesterday” or “7 days ago”, which are worked out each time.';
    return <TextField label={label} hint={hint} required={required} placeholder={example} {...field} />;
  }
  return <ArgumentField parameter={parameter} {...field} />;
}
