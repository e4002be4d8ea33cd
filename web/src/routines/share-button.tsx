import type { Routine } from '@watch-and-learn/contracts';
import { Users } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { changeRoutine } from './change-routine.ts';

export function SharedBadge({ routine: { visibility, ownerEmail } }: { routine: Routine }): ReactNode {
  if (visibility !== 'team') return null;
  return <Badge tone="accent" icon={Users} label={ownerEmail ? `Shared by ${ownerEmail}` : 'Shared'} />;
}

export function ShareButton({
  routine,
  onSaved,
}: {
  routine: Routine;
  onSaved: (routine: Routine) => void;
}): ReactNode {
  const [asking, setAsking] = useState(false);
  const shared = routine.visibility === 'team';

  async function change(): Promise<void> {
    onSaved(await changeRoutine(routine, { visibility: shared ? 'private' : 'team' }));
    setAsking(false);
  }

  return (
    <>
      <Button icon={Users} onClick={() => setAsking(true)}>
        {shared ? 'Stop sharing' : 'Share'}
      </Button>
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
