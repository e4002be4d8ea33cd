import type { Routine } from '@watch-and-learn/contracts';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import useSWR from 'swr';
import { path, request } from '../../api/client.ts';
import type { OpenRecording } from '../../session/history.ts';
import { routineAddress } from '../../shell/addresses.ts';
import { StepList } from '../../steps/step-list.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { ErrorNote } from '../../ui/states.tsx';
import { saveRetaught } from '../change-routine.ts';
import type { Place } from './place.ts';

interface SaveProps {
  sessionId: string;
  recording: OpenRecording;
  place: Place;
  onClose: () => void;
}

export function SaveRetaughtDialog({ sessionId, recording, place, onClose }: SaveProps): ReactNode {
  const router = useRouter();
  const { routineId, stepId, placement } = place;
  const { data: routine, error, mutate } = useSWR<Routine, Error>(path`/routines/${routineId}`);
  const index = routine?.steps.findIndex(({ id }) => id === stepId) ?? -1;
  const opening =
    index === 0 && placement === 'instead' ? ' Runs will start on the page where this recording began.' : '';

  async function save(): Promise<void> {
    if (!routine) return;
    const saved = await saveRetaught(routine, { sessionId, stepId, placement });
    await mutate(saved, { revalidate: false });
    toast(`Saved as version ${saved.version}.`);
    router.push(routineAddress(routineId));
    // It was opened only for this. Should this fail, it ends when it has been idle.
    await request('DELETE', path`/sessions/${sessionId}`).catch(() => undefined);
  }

  return (
    <FormDialog
      title={placement === 'after' ? `Add these after step ${index + 1}?` : `Replace step ${index + 1} with these?`}
      description={`Values that the routine knows stay its parameters.${opening} This browser then closes.`}
      submitLabel={placement === 'after' ? 'Add the steps' : 'Replace the step'}
      onSubmit={save}
      onClose={onClose}
    >
      {recording.steps.length > 0 && (
        <div className="max-h-72 overflow-y-auto rounded-lg border bg-canvas">
          <StepList label="New steps" steps={recording.steps} />
        </div>
      )}
      <ErrorNote message={error?.message} />
    </FormDialog>
  );
}
