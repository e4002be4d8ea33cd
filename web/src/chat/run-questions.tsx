import type { WaitingFor } from '@watch-and-learn/contracts';
import { FolderOpen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { path, request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { FilePicker } from '../files/file-picker.tsx';
import { Button } from '../ui/button.tsx';
import { CheckField } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { ErrorNote } from '../ui/states.tsx';

export function SecretAnswer({ runId, waitingFor }: { runId: string; waitingFor: WaitingFor }): ReactNode {
  const { origin, saveAs } = waitingFor;
  const [text, setText] = useState('');
  const [save, setSave] = useState(false);
  const answer = useAction(() => request('POST', path`/runs/${runId}/resume`, { text, save }), 'inline');
  return (
    <Form className="space-y-2 p-1.5" onSubmit={() => answer.start()}>
      <div className="flex gap-1.5">
        <input
          type="password"
          aria-label="Secret value"
          placeholder="Never shown"
          autoComplete="off"
          autoFocus
          required
          className="field h-9"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <Button type="submit" variant="primary" pending={answer.pending}>
          Continue
        </Button>
      </div>
      {saveAs && (
        <CheckField
          label="Save it for next time"
          hint={origin && `Only for ${origin}`}
          checked={save}
          onChange={setSave}
        />
      )}
      <ErrorNote message={answer.error?.message} />
    </Form>
  );
}

export function FileAnswer({ runId, multiple }: { runId: string; multiple: boolean }): ReactNode {
  const [picking, setPicking] = useState(false);
  return (
    <>
      <Button
        size="small"
        variant="primary"
        icon={FolderOpen}
        className="mt-1.5 w-full"
        onClick={() => setPicking(true)}
      >
        {multiple ? 'Choose files' : 'Choose a file'}
      </Button>
      {picking && (
        <FilePicker
          description="The routine goes on with what you choose."
          multiple={multiple}
          onChoose={async (files) => {
            await request('POST', path`/runs/${runId}/resume`, { text: files.map(({ id }) => id).join(', ') });
            setPicking(false);
          }}
          onClose={() => setPicking(false)}
        />
      )}
    </>
  );
}

/** The question itself is the chat's last message. */
export function Confirmation({ runId }: { runId: string }): ReactNode {
  const answer = useAction((text: string) => request('POST', path`/runs/${runId}/resume`, { text }));
  return (
    <div className="grid grid-cols-2 gap-1.5 pt-1.5">
      <Button size="small" disabled={answer.pending} onClick={() => answer.start('no')}>
        Do not
      </Button>
      <Button size="small" variant="primary" disabled={answer.pending} onClick={() => answer.start('yes')}>
        Go ahead
      </Button>
    </div>
  );
}
