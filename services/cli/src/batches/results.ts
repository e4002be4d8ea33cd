import { statSync } from 'node:fs';
import { dirname, extname, parse } from 'node:path';
import { type Batch, type BatchRow, isFileRef, ResultsQuery } from '@watch-and-learn/contracts';
import { type Api, path } from '../api/api.ts';
import { CommandError } from '../command.ts';
import { download, downloadAsNew, prepareFolder } from '../files/save.ts';

/** A file to write or replace; `false` for none; nothing for a new one in the working directory. */
export type ResultsPlace = string | false | undefined;

function formatOf(file: string): string {
  const format = ResultsQuery.shape.format.safeParse(extname(file).slice(1).toLowerCase()).data;
  if (format) return format;
  throw new CommandError(`--results is ${file}. Expected a name that ends in .csv, .xlsx or .zip.`, 'usage');
}

function identity(file: string): string | undefined {
  const found = statSync(file, { throwIfNoEntry: false });
  return found && `${found.dev} ${found.ino}`;
}

/** Before any row runs. */
export async function prepareResults(place: ResultsPlace, input?: string): Promise<void> {
  if (place === false) return;
  if (place !== undefined) formatOf(place);
  await prepareFolder(dirname(place ?? '.'));
  if (place && input && identity(place) && identity(place) === identity(input)) {
    throw new CommandError('--results would replace the file that the rows come from. Choose another name.', 'usage');
  }
}

/** By default in the form that the rows came in, or as a zip if there are files to go with them. */
export async function saveResults(
  api: Api,
  { id, name }: Batch,
  rows: BatchRow[],
  place: ResultsPlace,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (place === false) return undefined;
  const route = path`/batches/${id}/results`;
  if (place !== undefined) {
    await download(api, { route, query: { format: formatOf(place) }, signal }, place);
    return place;
  }
  const input = parse(name ?? 'batch');
  const hasFiles = rows.some(({ outputs }) => Object.values(outputs).flat().some(isFileRef));
  const format = hasFiles ? 'zip' : input.ext.toLowerCase() === '.xlsx' ? 'xlsx' : 'csv';
  return downloadAsNew(api, { route, query: { format }, signal }, '.', `${input.name}-results.${format}`);
}
