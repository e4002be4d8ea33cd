import type { Parameter, Routine, Run, Session } from '@watch-and-learn/contracts';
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
import { Field, SelectField, submitOnEnter } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { ErrorNote } from '../ui/states.tsx';

const ownBrowser = '';

function hintFor({ secret, required }: Parameter): string | undefined {
  if (secret) return 'For this run only. Leave it empty to use your saved secret, or to be asked.';
  return required ? undefined : 'Leave it empty to reuse the taught value.';
}

export function RunForm({ routine }: { routine: Routine }): ReactNode {
  const router = useRouter();
  const [values, setValues] = useState(new Map<string, string>());
  const [chosenId, setChosenId] = useState(ownBrowser);
  const idle =
    useList<Session>('/sessions', { status: 'ready' }).items?.filter(({ activeRunId }) => !activeRunId) ?? [];
  const sessionId = idle.find(({ id }) => id === chosenId)?.id;
  const profiles = useProfiles().items ?? [];
  const [chosenProfile, setChosenProfile] = useState<string>();
  const defaultProfile = usePreferences()?.defaultProfile?.toLowerCase();
  const profile = chosenProfile ?? profiles.find(({ name }) => name.toLowerCase() === defaultProfile)?.name ?? '';

  const run = useAction(async () => {
    const given = [...values].filter(
      ([name, value]) => value && routine.parameters.some((known) => known.name === name),
    );
    const started = await create<Run>(path`/routines/${routine.id}/runs`, {
      arguments: Object.fromEntries(given),
      sessionId,
      profile: (!sessionId && profile) || undefined,
    });
    router.push(sessionAddress(started.sessionId));
  }, 'inline');

  return (
    <Form className="card space-y-4 p-4" onSubmit={() => run.start()}>
      {routine.parameters.map((parameter) => {
        const { name, label, secret, required, example } = parameter;
        const input = {
          required: required && !secret,
          placeholder: example,
          value: values.get(name) ?? '',
          onChange: (event: { target: { value: string } }): void =>
            setValues(new Map(values).set(name, event.target.value)),
        };
        return (
          <Field key={name} label={label} hint={hintFor(parameter)}>
            {(control) =>
              secret ? (
                <input {...control} {...input} type="password" autoComplete="off" />
              ) : (
                <textarea
                  {...control}
                  {...input}
                  rows={1}
                  className="field block field-sizing-content max-h-40 resize-none"
                  onKeyDown={submitOnEnter}
                />
              )
            }
          </Field>
        );
      })}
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
