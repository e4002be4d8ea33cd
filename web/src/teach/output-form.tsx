import type { OutputChoice } from '@watch-and-learn/contracts';
import { RadioGroup } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { create, path } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { OutputView, sizeOf } from '../runs/run-outputs.tsx';
import { Button } from '../ui/button.tsx';
import { TextField } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { ErrorNote } from '../ui/states.tsx';

export interface Point {
  x: number;
  y: number;
}

interface OutputFormProps {
  sessionId: string;
  point: Point | undefined;
  choices: OutputChoice[];
  chosen: OutputChoice;
  onChoose: (choice: OutputChoice) => void;
  onClose: () => void;
}

function nameFor({ label = '', kind }: OutputChoice): string {
  return (
    label
      .toLowerCase()
      .match(/\p{L}[\p{L}\p{M}\p{N}]*/gu)
      ?.slice(0, 4)
      .join('_')
      .slice(0, 64) ?? kind
  );
}

export function OutputForm({ sessionId, point, choices, chosen, onChoose, onClose }: OutputFormProps): ReactNode {
  const [typed, setTyped] = useState<string>();
  const name = typed ?? nameFor(chosen);
  const mark = useAction(async () => {
    await create(path`/sessions/${sessionId}/recording/outputs`, { name, kind: chosen.kind, point });
    onClose();
  }, 'inline');

  return (
    <Form className="space-y-3" onSubmit={() => mark.start()}>
      <TextField label="Output name" autoFocus autoComplete="off" maxLength={64} value={name} onChange={setTyped} />
      <div className="flex items-center justify-between gap-3">
        {choices.length === 1 ? (
          <p className="font-medium">The {chosen.kind}</p>
        ) : (
          <RadioGroup.Root
            aria-label="What to read"
            value={chosen.kind}
            onValueChange={(kind) => onChoose(choices.find((choice) => choice.kind === kind) ?? chosen)}
            className="flex gap-0.5 rounded-lg border bg-sunken p-px"
          >
            {choices.map(({ kind }) => (
              <RadioGroup.Item
                key={kind}
                value={kind}
                className="h-7 rounded-md px-2.5 text-[13px] font-medium text-muted capitalize transition-colors aria-checked:bg-raised aria-checked:text-ink aria-checked:shadow-xs"
              >
                {kind}
              </RadioGroup.Item>
            ))}
          </RadioGroup.Root>
        )}
        <span className="text-xs text-muted">{sizeOf(chosen.sample, chosen.count)}</span>
      </div>
      <div className={chosen.kind === 'value' ? 'rounded-md bg-sunken px-2.5 py-2' : undefined}>
        <OutputView name="What was read" value={chosen.sample} />
      </div>
      <ErrorNote message={mark.error?.message} />
      <div className="flex justify-end gap-1.5">
        <Button size="small" variant="quiet" onClick={onClose}>
          Cancel
        </Button>
        <Button size="small" type="submit" variant="primary" pending={mark.pending}>
          Add output
        </Button>
      </div>
    </Form>
  );
}
