/** The files that rows upload are found before any runs, so that a later file of the same name changes nothing. */
import type { Routine, StoredBatchRow } from '@watch-and-learn/contracts';
import type { FileSource } from '../files/run-files.ts';
import { withFiles } from '../routines/replay/file-arguments.ts';
import { type Arguments, planRoutine } from '../routines/replay/plan.ts';
import type { RowValues } from '../sheets/index.ts';
import { checkEach } from './check-each.ts';

type FileIds = StoredBatchRow['fileIds'];

/** Throws what a run would, also if a taught file is gone. */
export async function fileIdsOf(routine: Routine, values: Arguments, ownFiles: FileSource): Promise<FileIds> {
  const { files = {} } = await withFiles(planRoutine(routine, values).task, ownFiles);
  const named = routine.parameters.flatMap(({ name, multiple }): [string, string | string[]][] => {
    const ids = files[name]?.map(({ id }) => id);
    return ids && Object.hasOwn(values, name) ? [[name, multiple ? ids : ids.join()]] : [];
  });
  return named.length > 0 ? Object.fromEntries(named) : undefined;
}

export async function fileIdsOfRows(routine: Routine, rows: RowValues[], ownFiles: FileSource): Promise<FileIds[]> {
  if (!routine.steps.some(({ action }) => action.type === 'upload')) return [];
  const fileParameters = routine.parameters.filter(({ kind }) => kind === 'file');
  const found = new Map<string, Promise<FileIds>>();
  return checkEach(rows, ({ arguments: values }) => {
    const key = JSON.stringify(fileParameters.map(({ name }) => values[name]));
    const ids = found.get(key) ?? fileIdsOf(routine, values, ownFiles);
    found.set(key, ids);
    return ids;
  });
}
