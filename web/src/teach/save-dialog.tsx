import type { Lesson, Routine } from '@watch-and-learn/contracts';
import { type ReactNode, useState } from 'react';
import useSWR from 'swr';
import { create, path, request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { type RoutineDraft, RoutineFields } from '../routines/routine-fields.tsx';
import type { OpenRecording } from '../session/history.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogActions } from '../ui/dialog.tsx';
import { CheckField } from '../ui/field.tsx';
import { count } from '../ui/format.ts';
import { Form } from '../ui/form.tsx';
import { ErrorNote } from '../ui/states.tsx';
import { useDebounced } from '../ui/use-debounced.ts';
import { useStored } from '../ui/use-stored.ts';

const blank: RoutineDraft = { description: '', tags: [], required: [] };

export function SaveDialog({
  sessionId,
  recording,
  onClose,
}: {
  sessionId: string;
  recording: OpenRecording;
  onClose: () => void;
}): ReactNode {
  const [draft, setDraft] = useStored(`lesson:${recording.id}`, blank);
  const description = useDebounced(draft.description);
  const preview = useSWR<Lesson, Error>(
    [recording.id, recording.steps.length, description],
    () => request<Lesson>('POST', path`/sessions/${sessionId}/recording/preview`, { description }),
    { keepPreviousData: true },
  );
  const [kept, setKept] = useState<string[]>([]);
  const savable = preview.data?.parameters.filter(({ secret, savedAs }) => secret && savedAs) ?? [];
  const save = useAction(async () => {
    const required = draft.required.filter(
      (name) => preview.data?.parameters.some((found) => found.name === name) ?? true,
    );
    const saveSecrets = savable.filter(({ name }) => kept.includes(name)).map(({ name }) => ({ parameter: name }));
    await create<Routine>(path`/sessions/${sessionId}/recording/save`, { ...draft, required, saveSecrets });
    onClose();
    // A description may repeat a password.
    setDraft(blank);
  }, 'inline');

  return (
    <Dialog
      title="Save as a routine"
      description={`${count(recording.steps.length, 'step')} recorded. Describe the task the way you would ask for it.`}
      onClose={onClose}
    >
      <Form onSubmit={() => save.start()}>
        <RoutineFields draft={draft} onChange={setDraft} lesson={preview.data}>
          {savable.map(({ name, label, origin }) => (
            <CheckField
              key={name}
              label={`Save “${label}” as a secret`}
              hint={`Encrypted, and typed only on ${origin ?? 'its own site'}. It replaces one of that name there.`}
              checked={kept.includes(name)}
              onChange={(checked) => setKept(checked ? [...kept, name] : kept.filter((other) => other !== name))}
            />
          ))}
          <ErrorNote message={(save.error ?? preview.error)?.message} />
        </RoutineFields>
        <DialogActions>
          <Button onClick={onClose}>Keep recording</Button>
          <Button type="submit" variant="primary" pending={save.pending}>
            Save routine
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
