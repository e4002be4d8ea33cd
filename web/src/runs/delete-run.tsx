import type { ReactNode } from 'react';
import { path, request } from '../api/client.ts';
import { DeleteButton } from '../ui/delete-button.tsx';

export function DeleteRunButton({ runId, onDeleted }: { runId: string; onDeleted: () => void }): ReactNode {
  return (
    <DeleteButton
      iconOnly
      label="Delete this run"
      question="Delete this run?"
      consequence="Its messages, steps and pictures are erased. What it did on sites is not undone."
      confirmLabel="Delete run"
      onConfirm={() => request('DELETE', path`/runs/${runId}`).then(onDeleted)}
    />
  );
}
