import { passwordCharacters } from '@watch-and-learn/contracts';
import type { ReactNode } from 'react';
import { TextField } from '../ui/field.tsx';

export function NewPasswordField(props: { value: string; onChange: (value: string) => void }): ReactNode {
  return (
    <TextField
      label="New password"
      hint={`${passwordCharacters.least} characters or more.`}
      type="password"
      autoComplete="new-password"
      minLength={passwordCharacters.least}
      {...props}
    />
  );
}
