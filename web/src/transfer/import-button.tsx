import type { ImportedRoutine } from '@watch-and-learn/contracts';
import { FileUp, TriangleAlert, Upload } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { create } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { routineAddress } from '../shell/addresses.ts';
import { Button, ButtonLink } from '../ui/button.tsx';
import { Dialog, DialogActions } from '../ui/dialog.tsx';
import { DropZone } from '../ui/drop-zone.tsx';
import { TextField } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { count } from '../ui/format.ts';
import { ErrorNote } from '../ui/states.tsx';

async function contentOf(file: File): Promise<object> {
  try {
    return JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(await file.arrayBuffer())) as object;
  } catch (cause) {
    throw new Error(`${file.name} is not JSON in UTF-8. Export the routine, or the Chrome recording, as JSON.`, {
      cause,
    });
  }
}

function ImportForm(props: { onImported: (routine: ImportedRoutine) => void; onClose: () => void }): ReactNode {
  const [file, setFile] = useState<File>();
  const [description, setDescription] = useState('');
  const submit = useAction(async (chosen: File) => {
    const query = description.trim() && `?${new URLSearchParams({ description })}`;
    props.onImported(await create<ImportedRoutine>(`/routines/import${query}`, await contentOf(chosen)));
  }, 'inline');

  return (
    <Dialog
      title="Import a routine"
      description="From a file that Watch and Learn exported, or from the Recorder in Chrome DevTools. A routine acts in your browser, so import only what you trust."
      onClose={props.onClose}
    >
      <Form className="space-y-4" onSubmit={() => file && submit.start(file)}>
        <DropZone
          label="Routine file"
          accept=".json,application/json"
          icon={FileUp}
          title={file?.name ?? 'Drop a JSON file here, or choose one'}
          hint={file ? 'Drop or choose another to replace it.' : 'An exported routine, or a Chrome recording.'}
          onFiles={([first]) => setFile(first ?? file)}
        />
        <TextField
          label="Description (optional)"
          required={false}
          hint="In place of the file’s own. Name the recorded values, as in “Add the supplier Acme in Leeds”."
          value={description}
          onChange={setDescription}
        />
        <ErrorNote message={submit.error?.message} />
        <DialogActions>
          <Button onClick={props.onClose}>Cancel</Button>
          <Button type="submit" variant="primary" disabled={!file} pending={submit.pending}>
            Import
          </Button>
        </DialogActions>
      </Form>
    </Dialog>
  );
}

function ImportReport({ routine, onClose }: { routine: ImportedRoutine; onClose: () => void }): ReactNode {
  const { id, description, steps, parameters, warnings } = routine;
  return (
    <Dialog
      title={`Imported “${description}”`}
      description={`It has ${count(steps.length, 'step')} and ${count(parameters.length, 'parameter')}. Read its steps before you run it.`}
      onClose={onClose}
    >
      {warnings.length > 0 && (
        <ul aria-label="Warnings" className="space-y-2.5 rounded-xl border bg-sunken p-4 text-[13px] leading-relaxed">
          {warnings.map((warning, index) => (
            <li key={index} className="flex gap-2.5 wrap-anywhere">
              <TriangleAlert className="mt-0.5 shrink-0 text-muted" />
              {warning}
            </li>
          ))}
        </ul>
      )}
      <DialogActions>
        <Button onClick={onClose}>Back to the list</Button>
        <ButtonLink variant="primary" href={routineAddress(id)}>
          Open the routine
        </ButtonLink>
      </DialogActions>
    </Dialog>
  );
}

export function ImportButton({ onImported }: { onImported: () => void }): ReactNode {
  const [stage, setStage] = useState<'choosing' | ImportedRoutine>();
  const close = (): void => setStage(undefined);

  function report(routine: ImportedRoutine): void {
    setStage(routine);
    onImported();
  }

  return (
    <>
      <Button icon={Upload} onClick={() => setStage('choosing')}>
        Import
      </Button>
      {stage === 'choosing' && <ImportForm onImported={report} onClose={close} />}
      {typeof stage === 'object' && <ImportReport routine={stage} onClose={close} />}
    </>
  );
}
