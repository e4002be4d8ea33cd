import type { RoutineEdit } from '@watch-and-learn/contracts';
import { type ComponentProps, type ReactNode, useState } from 'react';
import { FormDialog } from '../../ui/dialog.tsx';
import { TextField } from '../../ui/field.tsx';
import { type EditDialogProps, saveEdits } from './save-edits.ts';

type EditFormProps = EditDialogProps &
  Pick<ComponentProps<typeof FormDialog>, 'title' | 'description' | 'submitLabel' | 'children'> & {
    edits: RoutineEdit[];
  };

export function EditForm({ routine, onSaved, edits, ...dialog }: EditFormProps): ReactNode {
  // The page behind may be refreshed; what is being edited is not.
  const [seen] = useState(routine);
  return (
    <FormDialog {...dialog} onSubmit={() => saveEdits({ routine: seen, onSaved }, ...edits).then(dialog.onClose)} />
  );
}

export function NameField(props: Pick<ComponentProps<typeof TextField>, 'value' | 'onChange'>): ReactNode {
  return (
    <TextField
      label="Name"
      hint="For programs and for columns of a file. Letters, digits and _."
      pattern="[A-Za-z_]\w{0,63}"
      spellCheck={false}
      {...props}
    />
  );
}
