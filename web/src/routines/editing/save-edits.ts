import type { Routine, RoutineEdit } from '@watch-and-learn/contracts';
import { toast } from 'sonner';
import { editRoutine, restoreRoutine } from '../change-routine.ts';

export interface Editable {
  routine: Routine;
  onSaved: (routine: Routine) => void;
}

export type EditDialogProps = Editable & { onClose: () => void };

/** Saves the edits as a new version, and offers to take that back. */
export async function saveEdits({ routine, onSaved }: Editable, ...edits: RoutineEdit[]): Promise<void> {
  const saved = await editRoutine(routine, edits);
  onSaved(saved);
  if (saved.version === routine.version) return;
  const undo = (): void =>
    void restoreRoutine(saved, routine.version).then(onSaved, (error: Error) => toast.error(error.message));
  toast(`Saved as version ${saved.version}.`, { id: 'routine-edit', action: { label: 'Undo', onClick: undo } });
}
