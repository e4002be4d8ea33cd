import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import type { BatchPreview, Routine } from '@watch-and-learn/contracts';
import { type Api, path } from '../api/api.ts';
import type { RequestOptions } from '../api/client.ts';
import { CommandError } from '../command.ts';
import { openLocal, upload } from '../files/upload.ts';
import { plainLine } from '../plain-text.ts';
import { type HiddenSources, readArguments, splitPairs } from '../routines/arguments.ts';
import { counted } from '../terminal/layout.ts';
import { output } from '../terminal/output.ts';
import { Screen } from '../terminal/screen.ts';

export interface SheetOptions extends HiddenSources {
  column?: string[];
  browsers?: number;
  profile?: string;
  try?: boolean;
  sheet?: string;
  headerLine?: number;
  dateOrder?: string;
  name?: string;
  filesFrom?: string;
}

/** Someone else may have written the sheet, so a cell reaches only what is in the folder. */
export function localFiles(names: string[], folder: string): Map<string, string> {
  const found = names.flatMap((name): [string, string][] => {
    const file = resolve(folder, name.trim().replaceAll('\\', '/'));
    if (!existsSync(file)) {
      // The service would drop the folder, and might find an older upload of that name.
      if (/[/\\]/.test(name)) throw new CommandError(`The file names "${name}", and there is no ${file}.`, 'usage');
      return [];
    }
    if (!relative(realpathSync(folder), realpathSync(file)).startsWith('../')) return [[name, file]];
    throw new CommandError(
      `The file names "${name}", which is outside ${resolve(folder)}. To allow that, name a folder that holds it with --files-from.`,
      'usage',
    );
  });
  return new Map(found);
}

/** The id for each cell. */
async function uploadAll(api: Api, files: Map<string, string>): Promise<Record<string, string>> {
  const screen = new Screen(process.stderr);
  const ids = new Map<string, string>();
  try {
    for (const [cell, file] of files) {
      screen.showProgress(`Uploading ${ids.size + 1} of ${files.size}: ${plainLine(cell)}`);
      ids.set(cell, (await upload(api, file)).id);
    }
  } finally {
    screen.clearProgress();
  }
  if (ids.size > 0) output.note(`Uploaded ${counted(ids.size, 'file')}.`);
  return Object.fromEntries(ids);
}

/** Has the service read the file, uploads the local files that it names, and gives the request that starts the batch. */
export async function prepareBatch(
  api: Api,
  routine: Routine,
  file: string,
  words: string[],
  options: SheetOptions,
): Promise<RequestOptions> {
  if (file === '-' && options.fromStdin)
    throw new CommandError('Standard input takes the rows or --from-stdin, not both.', 'usage');
  const { browsers, profile, sheet, headerLine, dateOrder, name = file === '-' ? undefined : basename(file) } = options;
  const columns = JSON.stringify(Object.fromEntries(splitPairs(options.column ?? [], 'each --column as NAME=HEADER')));
  const query = { name, browsers, profile, tryFirst: options.try, columns, sheet, headerLine, dateOrder };

  // In the body, since an address is logged by proxies and too short for many files.
  const body = new FormData();
  body.set('file', await openLocal(file));
  body.set('arguments', JSON.stringify(await readArguments(api, routine, words, options)));

  const preview = await api.call<BatchPreview>('POST', path`/routines/${routine.id}/batches/preview`, { query, body });
  for (const warning of preview.warnings) output.note(`Warning: ${plainLine(warning)}`);
  const fed = Object.entries(preview.columns).map(([parameter, header]) => `${parameter} from "${header}"`);
  if (fed.length > 0) output.note(plainLine(`${counted(preview.total, 'row')}, with ${fed.join(', ')}.`));

  // With another fault the batch will be refused, and the uploads would only be left behind.
  const takesFile = (name?: string): boolean =>
    routine.parameters.some((each) => each.name === name && each.kind === 'file');
  const other = preview.problems.filter(({ line, parameter }) => line === undefined || !takesFile(parameter));
  if (other.length > 0) {
    const message = [...other.map((problem) => plainLine(problem.message)), 'Nothing has run.'].join('\n');
    throw Object.assign(new CommandError(message, 'usage'), { code: 'invalid_arguments' });
  }
  const local = localFiles(preview.fileNames, options.filesFrom ?? dirname(file));
  const [absent, ...more] = preview.fileNames.filter((each) => !local.has(each));
  if (absent !== undefined) {
    const which = `"${absent}"${more.length > 0 ? ` and ${more.length} more` : ''}`;
    output.note(plainLine(`Not in the folder, and so sought among your earlier uploads: ${which}.`));
  }
  body.set('files', JSON.stringify(await uploadAll(api, local)));
  return { query, body };
}
