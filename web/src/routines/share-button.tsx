import type { Routine } from '@watch-and-learn/contracts';
import { Users } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Badge } from '../ui/badge.tsx';
import { IconButton } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { changeRoutine } from './change-routine.ts';
import type { Editable } from './editing/save-edits.ts';

export function SharedBadge({ routine: { visibility, ownerEmail } }: { routine: Routine }): ReactNode {
  if (visibility !== 'team') return null;
  return <Badge tone="accent" icon={Users} label={ownerEmail ? `Shared by ${ownerEmail}` : 'Shared'} />;
}

export function ShareButton({ routine, onSaved }: Editable): ReactNode {
  const [asking, setAsking] = useState(false);
  const shared = routine.visibility === 'team';

  async function change(): Promise<void> {
    onSaved(await changeRoutine(routine, { visibility: shared ? 'private' : 'team' }));
    setAsking(false);
  }

  return (
    <>
      <IconButton label={shared ? 'Stop sharing' : 'Share'} icon={Users} onClick={() => setAsking(true)} />
      {asking && (
        <FormDialog
          title={shared ? 'Make this routine private?' : 'Share this routine with the team?'}
          description={
            shared
              ? 'Others will no longer see it or be able to start it.'
              : 'Everyone here will see its steps and the values that you taught it with, but not its pictures. They run it with their own secrets and sign-ins. Only you can change it.'
          }
          submitLabel={shared ? 'Make private' : 'Share with the team'}
          onSubmit={change}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
