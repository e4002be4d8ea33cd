import type { EditOf, ShownStep, StepDetails } from '@watch-and-learn/contracts';
import { type ReactNode, useState } from 'react';
import { Button } from '../../ui/button.tsx';
import { CheckField, type Option, SelectField, TextField } from '../../ui/field.tsx';
import { EditForm, NameField } from './edit-form.tsx';
import type { EditDialogProps } from './save-edits.ts';

export type StepDialogProps = EditDialogProps & { step: StepDetails };

type Condition = EditOf<'add_check'>['condition'];

const conditions: [Condition, string][] = [
  ['text', 'The page shows'],
  ['no_text', 'The page does not show'],
  ['address', 'The address has'],
];

function numbered({ summary }: ShownStep, index: number): string {
  return `${index + 1}. ${summary}`;
}

export function CheckDialog({ step, ...dialog }: StepDialogProps): ReactNode {
  const { steps, parameters, outputs = [] } = dialog.routine;
  const [afterStepId, setAfterStepId] = useState(step.id);
  const [condition, setCondition] = useState<Condition>('text');
  const [value, setValue] = useState('');
  const usable = [
    ...parameters.filter(({ secret, kind }) => !secret && kind !== 'file'),
    ...outputs.filter(({ kind }) => kind === 'value'),
  ].map(({ name }) => `{${name}}`);
  return (
    <EditForm
      {...dialog}
      title="Add a check"
      description="A run waits a few seconds for it to hold. If it does not, the run fails and says what it saw."
      submitLabel="Add check"
      edits={[{ type: 'add_check', afterStepId, condition, value }]}
    >
      <SelectField
        label="After the step"
        value={afterStepId}
        options={steps.map((each, index) => [each.id, numbered(each, index)])}
        onChange={setAfterStepId}
      />
      <SelectField
        label="Check that"
        value={condition}
        options={conditions}
        onChange={(chosen) => setCondition(chosen as Condition)}
      />
      <TextField
        label="Text"
        hint={`Whole words, in any letter case.${condition === 'address' ? '' : ' What a field holds does not count.'}`}
        value={value}
        onChange={setValue}
      />
      {usable.length > 0 && (
        <div role="group" aria-label="Put in a value of the run" className="flex flex-wrap items-center gap-1.5">
          <span className="text-xs text-muted">Put in</span>
          {[...new Set(usable)].map((slot) => (
            <Button key={slot} size="small" className="font-mono" onClick={() => setValue(value + slot)}>
              {slot}
            </Button>
          ))}
        </div>
      )}
    </EditForm>
  );
}

export function VariableDialog({ step, ...dialog }: StepDialogProps): ReactNode {
  const [place, setPlace] = useState(step.values[0]);
  const [text, setText] = useState(place?.text ?? '');
  const [existing, setExisting] = useState('');
  const [name, setName] = useState('');
  const [required, setRequired] = useState(false);
  if (!place) return null;
  const isWhole = ['File', 'Day'].includes(place.label);
  const others = dialog.routine.parameters.filter(
    ({ secret, kind }) => !secret && !isWhole && (!kind || kind === 'date'),
  );

  function choose(path: string): void {
    const chosen = step.values.find((each) => each.path === path);
    setPlace(chosen);
    setText(chosen?.text ?? '');
  }

  return (
    <EditForm
      {...dialog}
      title="Make a value variable"
      description={step.summary}
      submitLabel="Make variable"
      edits={[
        {
          ...{ type: 'make_variable', stepId: step.id, path: place.path, name: existing || name },
          ...(text !== place.text && { text }),
          ...(required && { required }),
        },
      ]}
    >
      {step.values.length > 1 && (
        <SelectField
          label="Value"
          value={place.path}
          options={step.values.map((each) => [each.path, `${each.label}: ${each.text}`])}
          onChange={choose}
        />
      )}
      {!isWhole && (
        <TextField
          label="The part that varies"
          hint="Cut it down if the rest stays the same."
          value={text}
          onChange={setText}
        />
      )}
      {others.length > 0 && (
        <SelectField
          label="Filled by"
          value={existing}
          options={[['', 'A new parameter'], ...others.map((each): Option => [each.name, each.label])]}
          onChange={setExisting}
        />
      )}
      {!existing && (
        <>
          <NameField value={name} onChange={setName} />
          <CheckField
            label="Required"
            hint="Otherwise a run that leaves it out uses the present value. One that the description names is always required."
            checked={required}
            onChange={setRequired}
          />
        </>
      )}
    </EditForm>
  );
}

export function MoveDialog({ step, ...dialog }: StepDialogProps): ReactNode {
  const { steps } = dialog.routine;
  const from = steps.findIndex(({ id }) => id === step.id);
  const [after, setAfter] = useState(Math.max(0, from - 1));
  return (
    <EditForm
      {...dialog}
      title={`Move step ${from + 1}`}
      description={step.summary}
      submitLabel="Move step"
      edits={[{ type: 'move_step', stepId: step.id, to: after < from ? after + 1 : after }]}
    >
      <SelectField
        label="After the step"
        hint="Steps that are repeated for a list stay together, as do a dialog and its answer."
        value={String(after)}
        options={steps.flatMap((each, at): Option[] => (at === from ? [] : [[String(at), numbered(each, at)]]))}
        onChange={(place) => setAfter(Number(place))}
      />
    </EditForm>
  );
}

export function DeleteStepDialog({ step, ...dialog }: StepDialogProps): ReactNode {
  const uses = step.parameters.length > 0 ? 'A parameter that no other step uses goes with it. ' : '';
  return (
    <EditForm
      {...dialog}
      title="Delete this step?"
      description={`${step.summary}. ${uses}You can restore the present version later.`}
      submitLabel="Delete step"
      edits={[{ type: 'delete_step', stepId: step.id }]}
    />
  );
}
