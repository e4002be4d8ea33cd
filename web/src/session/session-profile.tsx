import type { Session } from '@watch-and-learn/contracts';
import { Fingerprint } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { path, request } from '../api/client.ts';
import { changePreferences, usePreferences } from '../settings/preferences.ts';
import { Button, ButtonLink } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { CheckField, TextField } from '../ui/field.tsx';

/** The profile that keeps this session's sign-ins, or the way to give it one. */
export function SessionProfile({ session }: { session: Session }): ReactNode {
  const [asking, setAsking] = useState(false);
  if (session.profile) {
    return (
      <ButtonLink
        variant="quiet"
        size="small"
        href="/settings/?tab=profiles"
        title="The profile that keeps your sign-ins"
      >
        <Fingerprint />
        <span className="max-w-40 truncate max-sm:sr-only">{session.profile}</span>
      </ButtonLink>
    );
  }
  if (session.status !== 'ready') return null;
  return (
    <>
      <Button variant="quiet" size="small" icon={Fingerprint} onClick={() => setAsking(true)}>
        <span className="max-sm:sr-only">Keep sign-ins</span>
      </Button>
      {asking && <KeepDialog sessionId={session.id} onClose={() => setAsking(false)} />}
    </>
  );
}

function KeepDialog({ sessionId, onClose }: { sessionId: string; onClose: () => void }): ReactNode {
  const defaultProfile = usePreferences()?.defaultProfile;
  const [name, setName] = useState(defaultProfile ?? 'Work');
  const [asDefault, setAsDefault] = useState(!defaultProfile);

  async function keep(): Promise<void> {
    if (asDefault) await changePreferences({ defaultProfile: name });
    await request('PUT', path`/sessions/${sessionId}/profile`, { name });
    onClose();
  }

  return (
    <FormDialog
      title="Keep this browser’s sign-ins"
      description="Its cookies and site data are saved, encrypted, in a profile from which later sessions can start."
      submitLabel="Keep sign-ins"
      onSubmit={keep}
      onClose={onClose}
    >
      <TextField label="Profile" maxLength={100} value={name} onChange={setName} />
      <CheckField label="Start new sessions from it" checked={asDefault} onChange={setAsDefault} />
    </FormDialog>
  );
}
