import type { Output, Parameter } from '@watch-and-learn/contracts';
import { Asterisk, CircleDashed, Lock, Pencil, Pin } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAction } from '../api/use-action.ts';
import { ActionMenu, type MenuAction } from '../ui/action-menu.tsx';
import { Badge } from '../ui/badge.tsx';
import { IconButton } from '../ui/button.tsx';
import { dotted, type Facts } from '../ui/format.ts';
import { Section } from '../ui/page.tsx';
import { FixParameterDialog, RenameOutputDialog, RenameParameterDialog } from './editing/parameter-dialogs.tsx';
import { type Editable, saveEdits } from './editing/save-edits.ts';
import { isInWording } from './wording.tsx';

const valueRow = 'flex min-h-14 items-center gap-2 py-2 pr-2 pl-4';

function ValueText({ title, facts }: { title: ReactNode; facts: Facts }): ReactNode {
  return (
    <span className="min-w-0 flex-1 wrap-anywhere">
      <span className="block font-medium">{title}</span>
      <span className="mt-0.5 line-clamp-2 text-xs text-muted">{dotted(facts)}</span>
    </span>
  );
}

function factsOf({ kind, secret, example, origin, formerNames }: Parameter): Facts {
  return [
    kind && `A ${kind}`,
    secret ? origin && `Typed only on ${origin}` : `Taught as “${example}”`,
    formerNames && `Was called ${formerNames.join(', ')}`,
  ];
}

export function Parameters({ routine, onSaved }: Editable): ReactNode {
  const [opened, setOpened] = useState<{ Dialog: typeof FixParameterDialog; parameter: Parameter }>();
  const toggle = useAction(({ name, required }: Parameter) =>
    saveEdits({ routine, onSaved }, { type: 'require', parameter: name, required: !required }),
  );

  function actionsFor(parameter: Parameter): (MenuAction | false)[] {
    const { name, secret, required } = parameter;
    return [
      { label: 'Rename', icon: Pencil, act: () => setOpened({ Dialog: RenameParameterDialog, parameter }) },
      !secret && { label: 'Make fixed', icon: Pin, act: () => setOpened({ Dialog: FixParameterDialog, parameter }) },
      !secret &&
        !isInWording(routine, name) && {
          ...(required ? { label: 'Make optional', icon: CircleDashed } : { label: 'Make required', icon: Asterisk }),
          act: () => toggle.start(parameter),
        },
    ];
  }

  function badgeFor({ name, secret, required }: Parameter): ReactNode {
    if (secret) return <Badge icon={Lock} label="Secret" />;
    if (isInWording(routine, name)) return <Badge tone="accent" label="From the message" />;
    return <Badge label={required ? 'Required' : 'Optional'} />;
  }

  return (
    <Section title="Parameters">
      {routine.parameters.length === 0 ? (
        <p className="card p-4 text-[13px] text-muted">
          Every run does the same. {!routine.ownerEmail && 'To change that, make a value variable from a step’s menu.'}
        </p>
      ) : (
        <ul className="card divide-y">
          {routine.parameters.map((parameter) => (
            <li key={parameter.name} className={valueRow}>
              <ValueText
                title={
                  <>
                    {parameter.label} <code className="ml-1 text-xs font-normal text-muted">{parameter.name}</code>
                  </>
                }
                facts={factsOf(parameter)}
              />
              {badgeFor(parameter)}
              {!routine.ownerEmail && (
                <ActionMenu label={`Change the parameter ${parameter.name}`} actions={actionsFor(parameter)} />
              )}
            </li>
          ))}
        </ul>
      )}
      {opened && (
        <opened.Dialog
          routine={routine}
          parameter={opened.parameter}
          onSaved={onSaved}
          onClose={() => setOpened(undefined)}
        />
      )}
    </Section>
  );
}

export function Outputs({ routine, onSaved }: Editable): ReactNode {
  const [renaming, setRenaming] = useState<Output>();
  if (!routine.outputs) return null;
  return (
    <Section title="Each run returns">
      <ul className="card divide-y">
        {routine.outputs.map((output) => (
          <li key={output.name} className={valueRow}>
            <ValueText title={output.name} facts={[`A ${output.kind}`, output.columns?.join(', ')]} />
            {!routine.ownerEmail && (
              <IconButton
                icon={Pencil}
                label={`Rename the output ${output.name}`}
                onClick={() => setRenaming(output)}
              />
            )}
          </li>
        ))}
      </ul>
      {renaming && (
        <RenameOutputDialog
          routine={routine}
          output={renaming}
          onSaved={onSaved}
          onClose={() => setRenaming(undefined)}
        />
      )}
    </Section>
  );
}
