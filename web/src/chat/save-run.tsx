import type { Routine } from '@watch-and-learn/contracts';
import { Workflow } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { create, path } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { SavedRoutine } from '../teach/recording-card.tsx';
import { Button } from '../ui/button.tsx';
import { ErrorNote } from '../ui/states.tsx';

export function SaveRun({
  runId,
  onSuggest,
}: {
  runId: string;
  onSuggest: ((text: string) => void) | undefined;
}): ReactNode {
  const [routine, setRoutine] = useState<Routine>();
  const save = useAction(async () => setRoutine(await create<Routine>(path`/runs/${runId}/routine`)), 'inline');
  if (routine) return <SavedRoutine routine={routine} onSuggest={onSuggest} />;
  return (
    <>
      <Button size="small" icon={Workflow} pending={save.pending} onClick={() => save.start()}>
        Save as routine
      </Button>
      <ErrorNote message={save.error?.message} />
    </>
  );
}
