import type { List, StepDetails } from '@watch-and-learn/contracts';
import {
  ArrowDown,
  ArrowUp,
  ArrowUpDown,
  Braces,
  CircleDot,
  ListPlus,
  PenLine,
  Repeat,
  ShieldCheck,
  Trash2,
} from 'lucide-react';
import { type ComponentType, type ReactNode, useState } from 'react';
import useSWR from 'swr';
import { path } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { StepPicture } from '../steps/step-picture.tsx';
import { StepViewer } from '../steps/step-viewer.tsx';
import { ActionMenu, type MenuAction } from '../ui/action-menu.tsx';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { Section } from '../ui/page.tsx';
import { ErrorNote } from '../ui/states.tsx';
import { type Editable, saveEdits } from './editing/save-edits.ts';
import {
  CheckDialog,
  DeleteStepDialog,
  MoveDialog,
  type StepDialogProps,
  VariableDialog,
} from './editing/step-dialogs.tsx';
import { StartReteaching } from './reteaching/start-dialog.tsx';

type Opened = { step: StepDetails } & ({ Dialog: ComponentType<StepDialogProps> } | { placement: 'instead' | 'after' });

function StepRemarks({ step, routine }: Pick<StepDialogProps, 'step' | 'routine'>): ReactNode {
  const labelOf = (name: string): string => routine.parameters.find((each) => each.name === name)?.label ?? name;
  return (
    <>
      {step.waitsFor.length > 0 && (
        <span className="mt-0.5 line-clamp-3 text-xs text-muted">Waits for {step.waitsFor.join('; ')}</span>
      )}
      <span className="mt-1.5 flex flex-wrap gap-1 empty:hidden">
        {step.each && <Badge icon={Repeat} label={`For each of ${labelOf(step.each)}`} />}
        {step.parameters.map((name) => (
          <Badge key={name} tone="accent" icon={Braces} label={labelOf(name)} />
        ))}
        {step.changesSite && <Badge tone="warn" icon={PenLine} label="Changes the site" />}
      </span>
    </>
  );
}

export function RoutineSteps({ routine, onSaved }: Editable): ReactNode {
  // The query only makes a new version load them again.
  const route = `${path`/routines/${routine.id}/steps`}?version=${routine.version}`;
  const { data, error } = useSWR<List<StepDetails>, Error>(route, { keepPreviousData: true });
  const details = new Map(data?.items.map((step) => [step.id, step]));
  const blank = { changesSite: false, waitsFor: [], parameters: [], values: [] };
  const steps = routine.steps.map((step): StepDetails => ({
    ...blank,
    ...details.get(step.id),
    ...step,
    each: step.each,
  }));
  const [shownId, setShownId] = useState<string>();
  const [opened, setOpened] = useState<Opened>();
  const move = useAction(({ id }: StepDetails, to: number) =>
    saveEdits({ routine, onSaved }, { type: 'move_step', stepId: id, to }),
  );
  const isEditable = !routine.ownerEmail;
  const last = steps.at(-1);

  function actionsFor(step: StepDetails, index: number): (MenuAction | false)[] {
    const open = (Dialog: ComponentType<StepDialogProps>) => (): void => setOpened({ step, Dialog });
    const teach = (placement: 'instead' | 'after') => (): void => setOpened({ step, placement });
    return [
      step.action.type !== 'expect' && { label: 'Re-teach this step', icon: CircleDot, act: teach('instead') },
      { label: 'Teach steps after it', icon: ListPlus, act: teach('after') },
      { label: 'Add a check after it', icon: ShieldCheck, act: open(CheckDialog) },
      step.values.length > 0 && { label: 'Make a value variable', icon: Braces, act: open(VariableDialog) },
      index > 1 && { label: 'Move up', icon: ArrowUp, act: () => move.start(step, index - 1) },
      index > 0 && step !== last && { label: 'Move down', icon: ArrowDown, act: () => move.start(step, index + 1) },
      index > 0 && steps.length > 3 && { label: 'Move to…', icon: ArrowUpDown, act: open(MoveDialog) },
      steps.length > 1 && { label: 'Delete step', icon: Trash2, act: open(DeleteStepDialog) },
    ];
  }

  const addCheck = isEditable && last && (
    <Button
      size="small"
      className="-my-1.5"
      icon={ShieldCheck}
      onClick={() => setOpened({ step: last, Dialog: CheckDialog })}
    >
      Add a check
    </Button>
  );
  const close = (): void => setOpened(undefined);

  return (
    <Section title="Steps" action={addCheck}>
      <ErrorNote message={error && `What these steps wait for did not load. ${error.message}`} />
      <ol aria-label="Steps of the routine" className="card divide-y overflow-hidden">
        {steps.map((step, index) => (
          <li key={step.id} className="flex items-center pr-2 transition-colors hover:bg-sunken/60">
            <button
              type="button"
              aria-haspopup="dialog"
              onClick={() => setShownId(step.id)}
              className="flex min-w-0 flex-1 items-center gap-3 rounded-xl py-3 pr-2 pl-4 text-left -outline-offset-2 sm:gap-4"
            >
              <span className="min-w-4 text-xs text-muted tabular-nums">{index + 1}</span>
              <StepPicture step={step} thumbnail className="w-20 sm:w-32" />
              <span className="min-w-0 flex-1 leading-snug wrap-anywhere">
                <span className="line-clamp-3">{step.summary}</span>
                <StepRemarks step={step} routine={routine} />
              </span>
            </button>
            {isEditable && data && <ActionMenu label={`Change step ${index + 1}`} actions={actionsFor(step, index)} />}
          </li>
        ))}
      </ol>
      <StepViewer steps={routine.steps} index={steps.findIndex(({ id }) => id === shownId)} onShow={setShownId} />
      {opened && 'Dialog' in opened && (
        <opened.Dialog routine={routine} step={opened.step} onSaved={onSaved} onClose={close} />
      )}
      {opened && 'placement' in opened && (
        <StartReteaching
          steps={steps}
          place={{ routineId: routine.id, stepId: opened.step.id, placement: opened.placement }}
          onClose={close}
        />
      )}
    </Section>
  );
}
