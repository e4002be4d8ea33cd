import type { Routine, Run, Session } from '@watch-and-learn/contracts';
import { Play } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { create, path } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { useList } from '../api/use-list.ts';
import { titleOf } from '../sessions/session-row.tsx';
import { ProfileField, useDefaultProfile } from '../settings/profile-field.tsx';
import { sessionAddress } from '../shell/addresses.ts';
import { Button } from '../ui/button.tsx';
import { type Option, SelectField } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { ErrorNote } from '../ui/states.tsx';
import { ArgumentFields } from './argument-field.tsx';
import { argumentsOf, type Texts } from './arguments.ts';

const ownBrowser = '';

export function RunForm({ routine }: { routine: Routine }): ReactNode {
  const router = useRouter();
  const [texts, setTexts] = useState<Texts>(new Map());
  const [chosenId, setChosenId] = useState(ownBrowser);
  const idle =
    useList<Session>('/sessions', { status: 'ready', batchId: 'none' }).items?.filter(
      ({ activeRunId }) => !activeRunId,
    ) ?? [];
  const sessionId = idle.find(({ id }) => id === chosenId)?.id;
  const [chosenProfile, setChosenProfile] = useState<string>();
  const defaultProfile = useDefaultProfile();
  const profile = chosenProfile ?? defaultProfile;

  const run = useAction(async () => {
    const started = await create<Run>(path`/routines/${routine.id}/runs`, {
      arguments: argumentsOf(routine.parameters, texts),
      sessionId,
      profile: (!sessionId && profile) || undefined,
    });
    router.push(sessionAddress(started.sessionId));
  }, 'inline');

  return (
    <Form className="card space-y-4 p-4" onSubmit={() => run.start()}>
      <ArgumentFields parameters={routine.parameters} texts={texts} onChange={setTexts} />
      <SelectField
        label="Run in"
        hint={sessionId ? undefined : 'It closes when the run is over.'}
        value={sessionId ?? ownBrowser}
        options={[
          [ownBrowser, 'A browser of its own'],
          ...idle.map((session): Option => [session.id, titleOf(session)]),
        ]}
        onChange={setChosenId}
      />
      {!sessionId && <ProfileField value={profile} onChange={setChosenProfile} />}
      <ErrorNote message={run.error?.message} />
      <Button type="submit" variant="primary" icon={Play} className="w-full" pending={run.pending}>
        Run routine
      </Button>
    </Form>
  );
}
