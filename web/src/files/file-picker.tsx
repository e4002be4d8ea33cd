import { fileSize, type UserFile } from '@watch-and-learn/contracts';
import { type ReactNode, useState } from 'react';
import { useAction } from '../api/use-action.ts';
import { useList } from '../api/use-list.ts';
import { Button } from '../ui/button.tsx';
import { Dialog, DialogActions } from '../ui/dialog.tsx';
import { moment } from '../ui/format.ts';
import { ListCard, Nothing } from '../ui/page.tsx';
import { ErrorNote } from '../ui/states.tsx';
import { UploadButton } from './upload-button.tsx';

interface FilePickerProps {
  description: string;
  multiple: boolean;
  accept?: string;
  /** Closing is left to it. */
  onChoose: (files: UserFile[]) => Promise<unknown> | void;
  onClose: () => void;
}

/** Files from this computer, or from among the user's earlier ones. */
export function FilePicker({ description, multiple, accept, onChoose, onClose }: FilePickerProps): ReactNode {
  const earlier = useList<UserFile>('/files');
  const [chosen, setChosen] = useState<UserFile[]>([]);
  const choose = useAction(async (files: UserFile[]) => onChoose(files), 'inline');
  const isChosen = (file: UserFile): boolean => chosen.some(({ id }) => id === file.id);

  function toggle(file: UserFile): void {
    if (!multiple) setChosen([file]);
    else setChosen(isChosen(file) ? chosen.filter(({ id }) => id !== file.id) : [...chosen, file]);
  }

  // Of several, some may have been refused, so the person sees what arrived before the page gets it.
  function addUploaded(files: UserFile[]): void {
    earlier.reload();
    setChosen((before) => (multiple ? [...before, ...files] : files));
    if (!multiple) choose.start(files);
  }

  return (
    <Dialog title={multiple ? 'Choose files' : 'Choose a file'} description={description} onClose={onClose}>
      <UploadButton className="w-full" multiple={multiple} accept={accept} onUploaded={addUploaded}>
        From this computer
      </UploadButton>
      <fieldset className="mt-4 mb-3 min-w-0">
        <legend className="mb-1.5 font-medium">Your files</legend>
        <div className="max-h-64 overflow-y-auto">
          <ListCard list={earlier} empty={<Nothing text="What you upload or download will be listed here." />}>
            {(file) => (
              <label className="flex cursor-pointer items-center gap-3 px-3 py-2 hover:bg-sunken/50">
                <input
                  type={multiple ? 'checkbox' : 'radio'}
                  name="earlier-file"
                  className="size-4 shrink-0 accent-accent"
                  checked={isChosen(file)}
                  onChange={() => toggle(file)}
                />
                <span className="min-w-0 flex-1 truncate font-medium">{file.name}</span>
                <span className="shrink-0 text-xs text-muted">
                  {fileSize(file.bytes)}
                  <span className="max-sm:hidden"> · {moment(file.createdAt)}</span>
                </span>
              </label>
            )}
          </ListCard>
        </div>
      </fieldset>
      <ErrorNote message={choose.error?.message} />
      <DialogActions>
        <Button onClick={onClose}>Cancel</Button>
        <Button
          variant="primary"
          disabled={chosen.length === 0}
          pending={choose.pending}
          onClick={() => choose.start(chosen)}
        >
          {chosen.length > 1 ? `Use ${chosen.length} files` : 'Use this file'}
        </Button>
      </DialogActions>
    </Dialog>
  );
}
