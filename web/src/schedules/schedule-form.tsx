import { type Routine, type Schedule, scheduleLimits } from '@watch-and-learn/contracts';
import { type ReactNode, useState } from 'react';
import { create, path, request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { BrowsersField } from '../batches/browsers-field.tsx';
import { ColumnMatch } from '../batches/column-match.tsx';
import { noFeeds } from '../batches/new/draft.ts';
import { ArgumentFields } from '../routines/argument-field.tsx';
import { ProfileField, useDefaultProfile } from '../settings/profile-field.tsx';
import { Button } from '../ui/button.tsx';
import { DialogActions } from '../ui/dialog.tsx';
import { type Option, SelectField, TextField } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { ErrorNote } from '../ui/states.tsx';
import { columnsOf, type Draft, draftOf, fieldsOf, headersOf, sourcesAmong } from './draft.ts';
import { ScheduledField } from './scheduled-field.tsx';
import { WhenFields } from './when-fields.tsx';

const lateness = new Map([
  [5, '5 minutes late'],
  [60, 'An hour late'],
  [24 * 60, 'A day late'],
  [scheduleLimits.lateMinutes, 'A week late'],
]);

interface ScheduleFormProps {
  routines: Routine[];
  /** The one that is chosen at first. */
  routine: Routine;
  schedule?: Schedule;
  onSaved: () => void;
  onClose: () => void;
}

export function ScheduleForm({ routines, schedule, onSaved, onClose, ...first }: ScheduleFormProps): ReactNode {
  const sources = sourcesAmong(routines);
  const [draft, setDraft] = useState(() => draftOf(first.routine, sources, schedule));
  const change = (fields: Partial<Draft>): void => setDraft({ ...draft, ...fields });
  const { routine, source, lateMinutes } = draft;

  const defaultProfile = useDefaultProfile();
  const profile = draft.profile ?? defaultProfile;

  const save = useAction(async () => {
    const fields = fieldsOf({ ...draft, profile });
    if (schedule) await request('PATCH', path`/schedules/${schedule.id}`, { ...fields, routineId: routine.id });
    else
      await create(
        path`/routines/${routine.id}/schedules`,
        Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null)),
      );
    onSaved();
    onClose();
  }, 'inline');

  return (
    <Form className="space-y-4" onSubmit={() => save.start()}>
      <ErrorNote message={schedule?.problem && `As it is saved, it cannot start. ${schedule.problem}`} />
      <div className="grid gap-3 sm:auto-cols-fr sm:grid-flow-col">
        <SelectField
          label="Routine"
          value={routine.id}
          options={routines.map(({ id, description }): Option => [id, description])}
          onChange={(id) => change({ routine: routines.find((each) => each.id === id), feeds: noFeeds })}
        />
        {sources.length > 0 && (
          <SelectField
            label="Run it"
            value={source?.key ?? ''}
            options={[
              ['', 'Once each time'],
              ...sources.map(({ key, routine, output }): Option => [
                key,
                `For each of “${output.name}” from: ${routine.description}`,
              ]),
            ]}
            onChange={(key) => change({ source: sources.find((each) => each.key === key), feeds: noFeeds })}
          />
        )}
      </div>
      {source ? (
        <>
          {source.routine.parameters.length > 0 && (
            <fieldset className="min-w-0 space-y-3 rounded-xl border p-3">
              <legend className="px-1 text-[13px] text-muted">First, to get “{source.output.name}”</legend>
              <ArgumentFields
                Control={ScheduledField}
                parameters={source.routine.parameters}
                texts={draft.sourceTexts}
                onChange={(sourceTexts) => change({ sourceTexts })}
              />
            </fieldset>
          )}
          <p className="mb-1.5 font-medium">Then, for each row, take each value from a column</p>
          <ColumnMatch
            key={`${routine.id} ${source.key}`}
            // A date is typed as text, so that it can be “yesterday”.
            parameters={routine.parameters.map((each) => (each.kind === 'date' ? { ...each, kind: undefined } : each))}
            table={{ headers: headersOf(source), columns: columnsOf(draft, source), rows: [] }}
            value={draft.feeds}
            onChange={(feeds) => change({ feeds })}
          />
          <BrowsersField value={draft.browsers} onChange={(browsers) => change({ browsers })} />
        </>
      ) : (
        <ArgumentFields
          Control={ScheduledField}
          parameters={routine.parameters}
          texts={draft.texts}
          onChange={(texts) => change({ texts })}
        />
      )}
      <hr />
      <WhenFields repeat={draft.repeat} onChange={(repeat) => change({ repeat })} />
      <div className="grid gap-3 sm:auto-cols-fr sm:grid-flow-col">
        <TextField
          label="Name (optional)"
          required={false}
          maxLength={100}
          value={draft.name}
          onChange={(name) => change({ name })}
        />
        <ProfileField value={profile} onChange={(chosen) => change({ profile: chosen })} />
        <SelectField
          label="May start up to"
          hint="If Watch and Learn is off or busy at the time."
          value={String(lateMinutes)}
          options={[...new Set([...lateness.keys(), lateMinutes])].map((minutes): Option => [
            String(minutes),
            lateness.get(minutes) ?? `${minutes} minutes late`,
          ])}
          onChange={(minutes) => change({ lateMinutes: Number(minutes) })}
        />
      </div>
      <ErrorNote message={save.error?.message} />
      <DialogActions>
        <Button onClick={onClose}>Cancel</Button>
        <Button type="submit" variant="primary" pending={save.pending}>
          Save schedule
        </Button>
      </DialogActions>
    </Form>
  );
}
