import type { Session } from '@watch-and-learn/contracts';
import { Plus } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { create } from '../api/client.ts';
import { type PendingAction, useAction } from '../api/use-action.ts';
import { sessionAddress } from '../shell/addresses.ts';
import { Button } from '../ui/button.tsx';

export function useNewSession(): PendingAction<[]> {
  const router = useRouter();
  return useAction(async () => {
    const session = await create<Session>('/sessions?wait=0');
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
