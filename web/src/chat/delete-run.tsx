import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { path, request } from '../api/client.ts';
import { IconButton } from '../ui/button.tsx';
import { ConfirmDialog } from '../ui/dialog.tsx';

export function DeleteRunButton({
  runId,
  onDeleted,
}: {
  runId: string;
  onDeleted: (runId: string) => void;
}): ReactNode {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <IconButton label="Delete this run" icon={Trash2} className="-my-1.5 ml-auto" onClick={() => setAsking(true)} />
      {asking && (
        <ConfirmDialog
          title="Delete this run?"
          description="Its messages, steps and pictures are erased. What it did on sites is not undone."
          confirmLabel="Delete run"
          onConfirm={() => request('DELETE', path`/runs/${runId}`).then(() => onDeleted(runId))}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
