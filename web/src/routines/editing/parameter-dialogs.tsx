import type { Output, Parameter } from '@watch-and-learn/contracts';
import { type ReactNode, useState } from 'react';
import { TextField } from '../../ui/field.tsx';
import { ArgumentField } from '../argument-field.tsx';
import { argumentOf } from '../arguments.ts';
import { EditForm, NameField } from './edit-form.tsx';
import type { EditDialogProps } from './save-edits.ts';

type Props = EditDialogProps & { parameter: Parameter };

export function RenameParameterDialog({ parameter, ...dialog }: Props): ReactNode {
  const [name, setName] = useState(parameter.name);
  const [label, setLabel] = useState(parameter.label);
  return (
    <EditForm
      {...dialog}
      title={`Rename “${parameter.label}”`}
      description="Schedules, files and programs that use the old name keep working."
      submitLabel="Rename"
      edits={[{ type: 'rename_parameter', parameter: parameter.name, name, label }]}
    >
      <TextField label="Label" hint="What forms and questions call it." value={label} onChange={setLabel} />
      <NameField value={name} onChange={setName} />
    </EditForm>
  );
}

export function FixParameterDialog({ parameter, ...dialog }: Props): ReactNode {
  const [text, setText] = useState('');
  const value = text ? argumentOf(parameter, text) : undefined;
  return (
    <EditForm
      {...dialog}
      title={`Make “${parameter.label}” fixed`}
      description={`Every run will use this value. A schedule or program that still passes ${parameter.name} will be refused.`}
      submitLabel="Make fixed"
      edits={[{ type: 'make_fixed', parameter: parameter.name, value }]}
    >
      <ArgumentField parameter={{ ...parameter, label: 'Value', required: false }} value={text} onChange={setText} />
    </EditForm>
  );
}

export function RenameOutputDialog({ output, ...dialog }: EditDialogProps & { output: Output }): ReactNode {
  const [name, setName] = useState(output.name);
  return (
    <EditForm
      {...dialog}
      title={`Rename “${output.name}”`}
      description="Runs return it under the new name only. Change any schedule or program that reads it."
      submitLabel="Rename"
      edits={[{ type: 'rename_output', output: output.name, name }]}
    >
      <TextField label="Name" value={name} onChange={setName} />
    </EditForm>
  );
}
