import type { Routine, Run, Session } from '@watch-and-learn/contracts';
import { Play } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { create, path } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { useList } from '../api/use-list.ts';
import { titleOf } from '../sessions/session-row.tsx';
import { usePreferences } from '../settings/preferences.ts';
import { useProfiles } from '../settings/use-profiles.ts';
import { sessionAddress } from '../shell/addresses.ts';
import { Button } from '../ui/button.tsx';
import { Field, SelectField } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { ErrorNote } from '../ui/states.tsx';
import { ArgumentField, argumentOf } from './argument-field.tsx';

const ownBrowser = '';

export function RunForm({ routine }: { routine: Routine }): ReactNode {
  const router = useRouter();
  const [values, setValues] = useState(new Map<string, string>());
  const [chosenId, setChosenId] = useState(ownBrowser);
  const idle =
    useList<Session>('/sessions', { status: 'ready', batchId: 'none' }).items?.filter(
      ({ activeRunId }) => !activeRunId,
    ) ?? [];
  const sessionId = idle.find(({ id }) => id === chosenId)?.id;
  const profiles = useProfiles().items ?? [];
  const [chosenProfile, setChosenProfile] = useState<string>();
  const defaultProfile = usePreferences()?.defaultProfile?.toLowerCase();
  const profile = chosenProfile ?? profiles.find(({ name }) => name.toLowerCase() === defaultProfile)?.name ?? '';

  const run = useAction(async () => {
    const given = routine.parameters.flatMap((parameter) => {
      const text = values.get(parameter.name);
      return text ? [[parameter.name, argumentOf(parameter, text)] as const] : [];
    });
    const started = await create<Run>(path`/routines/${routine.id}/runs`, {
      arguments: Object.fromEntries(given),
      sessionId,
      profile: (!sessionId && profile) || undefined,
    });
    router.push(sessionAddress(started.sessionId));
  }, 'inline');

  return (
    <Form className="card space-y-4 p-4" onSubmit={() => run.start()}>
      {routine.parameters.map((parameter) => (
        <ArgumentField
          key={parameter.name}
          parameter={parameter}
          value={values.get(parameter.name) ?? ''}
          onChange={(value) => setValues(new Map(values).set(parameter.name, value))}
        />
      ))}
      <Field label="Run in" hint={sessionId ? undefined : 'It closes when the run is over.'}>
        {(control) => (
          <select {...control} value={sessionId ?? ownBrowser} onChange={(event) => setChosenId(event.target.value)}>
            <option value={ownBrowser}>A browser of its own</option>
            {idle.map((session) => (
              <option key={session.id} value={session.id}>
                {titleOf(session)}
              </option>
            ))}
          </select>
        )}
      </Field>
      {!sessionId && profiles.length > 0 && (
        <SelectField
          label="Profile"
          value={profile}
          options={[['', 'None: signed out'], ...profiles.map(({ name }): [string, string] => [name, name])]}
          onChange={setChosenProfile}
        />
      )}
      <ErrorNote message={run.error?.message} />
      <Button type="submit" variant="primary" icon={Play} className="w-full" pending={run.pending}>
        Run routine
      </Button>
    </Form>
  );
}
