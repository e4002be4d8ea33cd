import type { Session } from '@watch-and-learn/contracts';
import { CircleAlert, Power } from 'lucide-react';
import type { ReactNode } from 'react';
import { NewSessionButton } from '../sessions/new-session.tsx';
import { Spinner } from '../ui/button.tsx';
import { EmptyState } from '../ui/states.tsx';

/** What stands in for the screen of a session that is not ready. */
export function NoScreen({ session }: { session: Session }): ReactNode {
  if (!session.endedAt) {
    return (
      <div role="status" className="m-auto flex max-w-md flex-col items-center p-6 text-center">
        <Spinner className="mb-4 size-6 text-accent-ink" />
        <h2 className="text-base font-semibold">Starting your browser</h2>
        <p className="mt-1 text-muted">
          {session.detail ?? 'A fresh one, for this session alone. It takes a few seconds.'}
        </p>
      </div>
    );
  }
  const failed = session.status === 'failed';
  return (
    <EmptyState
      icon={failed ? CircleAlert : Power}
      tone={failed ? 'bad' : 'neutral'}
      title={failed ? 'The browser failed' : 'This session has ended'}
      text={`${session.detail ?? 'Its browser is closed.'} The chat and your routines are kept.`}
    >
      <NewSessionButton />
    </EmptyState>
  );
}
