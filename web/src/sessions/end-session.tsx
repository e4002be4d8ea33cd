import { Power } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { path, request } from '../api/client.ts';
import { Button } from '../ui/button.tsx';
import { ConfirmDialog } from '../ui/dialog.tsx';

export function EndSessionButton({ sessionId, onEnded }: { sessionId: string; onEnded?: () => void }): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button variant="quiet" size="small" icon={Power} onClick={() => setAsking(true)}>
        <span className="max-sm:sr-only">End session</span>
      </Button>
      {asking && (
        <ConfirmDialog
          title="End this session?"
          description="Its browser closes, with its sign-ins and any unsaved recording. The chat stays readable."
          confirmLabel="End session"
          onConfirm={() => request('DELETE', path`/sessions/${sessionId}`).then(onEnded)}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
