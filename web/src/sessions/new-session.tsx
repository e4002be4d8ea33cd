import type { Session } from '@watch-and-learn/contracts';
import { Plus } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { create } from '../api/client.ts';
import { type PendingAction, useAction } from '../api/use-action.ts';
import { loadPreferences } from '../settings/preferences.ts';
import { sessionAddress } from '../shell/addresses.ts';
import { Button } from '../ui/button.tsx';

/** Without a profile, it starts from the user's default one. */
export function useNewSession(): PendingAction<[profile?: string]> {
  const router = useRouter();
  return useAction(async (profile?: string) => {
    const { defaultProfile } = await loadPreferences();
    const session = await create<Session>('/sessions?wait=0', { profile: profile ?? defaultProfile });
    router.push(sessionAddress(session.id));
  });
}

export function NewSessionButton(): ReactNode {
  const newSession = useNewSession();
  return (
    <Button variant="primary" icon={Plus} pending={newSession.pending} onClick={() => newSession.start()}>
      New session
    </Button>
  );
}
