import type { FileChooser, FileRef } from '@watch-and-learn/contracts';
import { type ReactNode, useState } from 'react';
import { isRefusal, path, request } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { FilePicker } from './file-picker.tsx';

/** Stands in for the file dialog that the remote page has opened. */
export function PageChooser({ sessionId, chooser }: { sessionId: string; chooser: FileChooser }): ReactNode {
  const [answered, setAnswered] = useState(false);
  const answer = (files: FileRef[]): Promise<void> =>
    request('POST', path`/sessions/${sessionId}/file-chooser`, {
      chooserId: chooser.id,
      fileIds: files.map(({ id }) => id),
    });
  const cancel = useAction(async () => {
    setAnswered(true);
    await answer([]).catch((error: unknown) => {
      if (!isRefusal(error, 'not_found')) throw error;
    });
  });
  if (answered) return null;

  const wanted = chooser.accept
    ? ` It takes ${chooser.accept
        .split(/\s*,\s*/)
        .join(', ')
        .slice(0, 120)}.`
    : '';
  return (
    <FilePicker
      description={`The page at ${chooser.origin} will get what you choose.${wanted}`}
      multiple={chooser.multiple}
      accept={chooser.accept}
      onChoose={(files) => answer(files).then(() => setAnswered(true))}
      onClose={() => cancel.start()}
    />
  );
}
