/** The model's use of files. It may upload only what belongs to the session, whatever a page tells it. */
import { type FileRef, fileSize, ProblemError } from '@watch-and-learn/contracts';
import type { FileSource, SessionFile } from '../files/run-files.ts';
import { uniqueName } from '../routines/learning/names.ts';

export const notAllowed =
  'Only a file that the person attached to this chat, or that was downloaded in this session, can be uploaded. ' +
  'If the task needs another, use ask_person to have them attach it.';

export function fileLines(files: SessionFile[]): string {
  return files
    .map(({ id, name, bytes, how, isNew }) => {
      const when = isNew ? 'for this task' : 'earlier';
      return `id ${id}: ${JSON.stringify(name)}, ${fileSize(bytes)}, ${how} ${when}`;
    })
    .join('\n');
}

/** For the routines that the model calls. Their own taught files stay within reach. */
export function onlyInSession(source: FileSource): FileSource {
  return {
    inSession: () => source.inSession(),
    find: (id) => source.find(id),
    resolve: () => Promise.reject(new ProblemError('invalid_arguments', notAllowed)),
  };
}

/** What the run has downloaded, named `download`, `download_2` and so on. */
export function downloadOutputs(files: SessionFile[]): Record<string, FileRef> {
  const outputs: Record<string, FileRef> = {};
  for (const { how, isNew, ...file } of files) {
    if (how === 'downloaded' && isNew) outputs[uniqueName(['download'], new Set(Object.keys(outputs)))] = file;
  }
  return outputs;
}
