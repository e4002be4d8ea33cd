import type { Session, StepDetails } from '@watch-and-learn/contracts';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { create, path, request } from '../../api/client.ts';
import { ProfileField, useDefaultProfile } from '../../settings/profile-field.tsx';
import { FormDialog } from '../../ui/dialog.tsx';
import { SelectField } from '../../ui/field.tsx';
import { WarningNote } from '../../ui/states.tsx';
import { type Place, reteachingAddress } from './place.ts';

interface StartProps {
  steps: StepDetails[];
  place: Place;
  onClose: () => void;
}

export function StartReteaching({ steps, place, onClose }: StartProps): ReactNode {
  const router = useRouter();
  const { routineId, stepId, placement } = place;
  const index = steps.findIndex(({ id }) => id === stepId);
  const earlier = steps.slice(0, placement === 'after' ? index + 1 : index);
  const writing = earlier.filter(({ changesSite }) => changesSite);
  const [plays, setPlays] = useState(writing.length === 0);
  const [chosenProfile, setChosenProfile] = useState<string>();
  const defaultProfile = useDefaultProfile();
  const profile = chosenProfile ?? defaultProfile;

  async function start(): Promise<void> {
    const { id: sessionId } = await create<Session>('/sessions?wait=0', { profile: profile || undefined });
    const [opening] = earlier;
    const goal = plays ? { stepId, placement } : { stepId: opening?.id, placement: 'after' };
    try {
      if (opening && (plays || !opening.changesSite))
        await create(path`/routines/${routineId}/reteaching/approach`, { sessionId, ...goal });
    } catch (error) {
      await request('DELETE', path`/sessions/${sessionId}`);
      throw error;
    }
    router.push(reteachingAddress(sessionId, place));
  }

  return (
    <FormDialog
      title={placement === 'after' ? `Teach steps after step ${index + 1}` : `Re-teach step ${index + 1}`}
      description={`${steps[index]?.summary}. A browser opens for this, and the routine stays as it is until you save.`}
      submitLabel="Open a browser"
      onSubmit={start}
      onClose={onClose}
    >
      {earlier.length > 1 && (
        <SelectField
          label="Getting there"
          value={plays ? 'play' : 'hand'}
          options={[
            ['play', `Play steps 1 to ${earlier.length} for me, with the taught values`],
            ['hand', 'Only open the first page, and I go on by hand'],
          ]}
          onChange={(way) => setPlays(way === 'play')}
        />
      )}
      {writing.length > 0 && (
        <WarningNote>
          Playing the earlier steps changes the site for real:
          <ul className="list-disc pl-4">
            {writing.map((step) => (
              <li key={step.id}>{step.summary}</li>
            ))}
          </ul>
        </WarningNote>
      )}
      <ProfileField value={profile} onChange={setChosenProfile} />
    </FormDialog>
  );
}
