import type { Session, StepDetails } from '@watch-and-learn/contracts';
import { TriangleAlert } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { create, path, request } from '../../api/client.ts';
import { usePreferences } from '../../settings/preferences.ts';
import { useProfiles } from '../../settings/use-profiles.ts';
import { FormDialog } from '../../ui/dialog.tsx';
import { SelectField } from '../../ui/field.tsx';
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
  const profiles = useProfiles().items ?? [];
  const [chosenProfile, setChosenProfile] = useState<string>();
  const defaultProfile = usePreferences()?.defaultProfile?.toLowerCase();
  const profile = chosenProfile ?? profiles.find(({ name }) => name.toLowerCase() === defaultProfile)?.name ?? '';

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
        <div className="flex gap-2 rounded-lg bg-warn-soft px-3 py-2 text-[13px] leading-5 wrap-anywhere text-warn">
          <TriangleAlert className="mt-0.5" />
          <div>
            Playing the earlier steps changes the site for real:
            <ul className="list-disc pl-4">
              {writing.map((step) => (
                <li key={step.id}>{step.summary}</li>
              ))}
            </ul>
          </div>
        </div>
      )}
      {profiles.length > 0 && (
        <SelectField
          label="Profile"
          value={profile}
          options={[['', 'None: signed out'], ...profiles.map(({ name }): [string, string] => [name, name])]}
          onChange={setChosenProfile}
        />
      )}
    </FormDialog>
  );
}
