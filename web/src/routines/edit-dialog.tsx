import type { Routine } from '@watch-and-learn/contracts';
import { type ReactNode, useState } from 'react';
import { useAction } from '../api/use-action.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogActions } from '../ui/dialog.tsx';
import { Form } from '../ui/form.tsx';
import { ErrorNote } from '../ui/states.tsx';
import { changeRoutine } from './change-routine.ts';
import type { EditDialogProps } from './editing/save-edits.ts';
import { type RoutineDraft, RoutineFields } from './routine-fields.tsx';
import { isInWording } from './wording.tsx';

function draftOf(routine: Routine): RoutineDraft {
  const chosen = routine.parameters.filter(
    ({ name, required, secret }) => required && !secret && !isInWording(routine, name),
  );
  return { description: routine.description, tags: routine.tags, required: chosen.map(({ name }) => name) };
}

export function EditDialog({ routine, onSaved, onClose }: EditDialogProps): ReactNode {
  // The page behind may be refreshed; what is being edited is not.
  const [seen] = useState(routine);
  const [draft, setDraft] = useState(() => draftOf(routine));
  const save = useAction(async () => {
    const description = draft.description === seen.description ? undefined : draft.description;
    // New tags alone make no new version.
    const isSame = description === undefined && String(draft.required) === String(draftOf(seen).required);
    onSaved(await changeRoutine(seen, isSame ? { tags: draft.tags } : { ...draft, description }));
    onClose();
  }, 'inline');

  return (
    <Dialog
      title="Edit routine"
      description="When you save a new description, its parameters are found again. Your edits stay."
      onClose={onClose}
    >
      <Form onSubmit={() => save.start()}>
        <RoutineFields draft={draft} onChange={setDraft} lesson={routine}>
          <ErrorNote message={save.error?.message} />
        </RoutineFields>
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" pending={save.pending}>
            Save changes
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}
