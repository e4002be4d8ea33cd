import type { Session } from '@watch-and-learn/contracts';
import { Power } from 'lucide-react';
import type { ReactNode } from 'react';
import { path, request } from '../api/client.ts';
import { DeleteButton } from '../ui/delete-button.tsx';

export function EndSessionButton({ session, onEnded }: { session: Session; onEnded?: () => void }): ReactNode {
  const lost = session.profile
    ? `any unsaved recording. Its sign-ins stay in “${session.profile}”, and the`
    : 'its sign-ins and any unsaved recording. The';
  return (
    <DeleteButton
      label="End session"
      icon={Power}
      question="End this session?"
      consequence={`Its browser closes, with ${lost} chat stays readable.`}
      onConfirm={() => request('DELETE', path`/sessions/${session.id}`).then(onEnded)}
    />
  );
}
