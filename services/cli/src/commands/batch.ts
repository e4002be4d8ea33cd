import type { Batch } from '@watch-and-learn/contracts';
import { type Command, Option } from 'commander';
import { type Api, path } from '../api/api.ts';
import { followBatch, type FollowOptions, untilAtRest } from '../batches/follow-batch.ts';
import { describeOutcome } from '../batches/outcome.ts';
import { prepareBatch, type SheetOptions } from '../batches/prepare-batch.ts';
import { describeCounts } from '../batches/progress.ts';
import { prepareResults } from '../batches/results.ts';
import { findRoutine } from '../routines/find-routine.ts';
import { interruption } from '../system/signals.ts';
import { table } from '../terminal/layout.ts';
import { output } from '../terminal/output.ts';
import {
  apiFor,
  asClient,
  type ClientOptions,
  collect,
  routineArgument,
  wholeNumber,
  withExamples,
  withHiddenValues,
} from './shared.ts';

type Options = ClientOptions & FollowOptions & { detach?: boolean };

const browsersHelp = 'how many rows run at once';
const exampleId = '019b57c2-6f1e-7a30-9d42-5c8e1b7f0a63';

/** Ctrl-C is held back while `begin` is under way, so that it can be told what has begun. */
async function setGoing(api: Api, options: Options, begin: () => Promise<Batch>): Promise<void> {
  const { signal } = interruption();
  const batch = await begin();
  if (options.detach) output.result(batch, batch.id);
  else process.exitCode = await followBatch(api, batch, options, signal);
}

async function start(which: string, file: string, words: string[], options: Options & SheetOptions): Promise<void> {
  if (!options.detach) await prepareResults(options.results, file);
  const api = apiFor(options);
  const routine = await findRoutine(api, which);
  const request = await prepareBatch(api, routine, file, words, options);
  await setGoing(api, options, () => api.call('POST', path`/routines/${routine.id}/batches`, request));
}

function read(api: Api, id: string): Promise<Batch> {
  return api.call('GET', path`/batches/${id}`, { query: { rows: 'none' } });
}

async function goOn(
  id: string,
  options: Options,
  request?: { action: 'resume' | 'retry'; body: object },
): Promise<void> {
  if (!options.detach) await prepareResults(options.results);
  const api = apiFor(options);
  const batch = await read(api, id);
  await setGoing(api, options, async () =>
    request ? api.call('POST', path`/batches/${id}/${request.action}`, { body: request.body }) : batch,
  );
}

async function stop(id: string, options: ClientOptions): Promise<void> {
  const api = apiFor(options);
  const stopping = await api.call<Batch>('POST', path`/batches/${id}/stop`);
  const batch = await untilAtRest(api, stopping, new AbortController().signal);
  output.result(batch, describeOutcome(batch, [], undefined));
}

async function list(options: ClientOptions & { limit: number }): Promise<void> {
  const items = await apiFor(options).list<Batch>('/batches', {}, { most: options.limit });
  const rows = items.map((batch) => [
    batch.id,
    batch.status,
    describeCounts(batch),
    batch.name ?? '',
    batch.routine.description,
  ]);
  output.result({ items }, rows.length > 0 ? table([['ID', 'STATUS', 'PROGRESS', 'NAME', 'ROUTINE'], ...rows]) : '');
  if (rows.length === 0) output.note('No batches. Start one with: watch-and-learn batch ROUTINE FILE');
}

function withResults(command: Command): Command {
  return command
    .option('--results <file>', 'write or replace this .csv, .xlsx or .zip (default: a new NAME-results file here)')
    .option('--no-results', 'write none');
}

function detachable(command: Command): Command {
  return withResults(command).addOption(
    new Option('--detach', "print the batch's id and leave it running").conflicts('results'),
  );
}

export function addBatchCommands(program: Command): void {
  const first = 'batch "add a supplier" suppliers.csv --browsers 3';
  const batch = withExamples(program.command('batch'), first, 'batch start --help').description(
    'run a routine for each row of a CSV or Excel file; follow, stop, resume or retry that',
  );
  const existing = (name: string, description: string, example = ''): Command =>
    asClient(batch.command(name), `batch ${name} ${exampleId}${example}`)
      .description(description)
      .argument('<id>', "the batch's id");

  const starting = batch
    .command('start', { isDefault: true })
    .description('start a batch, follow it and write its results; the word "start" can be left out')
    .argument('<routine>', routineArgument)
    .argument('<file>', 'a CSV or Excel file, or - for standard input')
    .argument('[NAME=value...]', 'values that are the same in every row')
    .option(
      '--column <name=header>',
      'feed a parameter from this column; may be repeated (default: by its name or label)',
      collect,
    )
    .option('--browsers <count>', browsersHelp, wholeNumber)
    .option('--profile <name>', 'use the sign-ins saved under this name')
    .option('--try', 'run the first row only, and pause')
    .option('--files-from <folder>', "where the files that a column names are (default: the file's own folder)")
    .option('--sheet <name>', 'which sheet of an Excel file')
    .option('--header-line <number>', 'the line with the headers (default: it is sought)', wholeNumber)
    .addOption(new Option('--date-order <order>', 'how the file writes 03/04/2027').choices(['dmy', 'mdy']))
    .option('--name <name>', "what to call the batch (default: the file's name)");
  asClient(
    detachable(withHiddenValues(starting)),
    first,
    'batch "add a supplier" suppliers.xlsx --column name=Company --try',
  ).action(start);

  asClient(batch.command('list'), 'batch list')
    .description('list your batches, newest first')
    .option('--limit <count>', 'at most this many', wholeNumber, 50)
    .action(list);
  withResults(
    existing('follow', 'show its progress until it rests, and write its results', ' --results done.xlsx'),
  ).action((id: string, options: Options) => goOn(id, options));
  existing('stop', 'finish the rows under way, and start no more').action(stop);
  detachable(existing('resume', 'go on with a paused or stopped batch, and follow it', ' --browsers 4'))
    .option('--browsers <count>', browsersHelp, wholeNumber)
    .action((id: string, options: Options & { browsers?: number }) =>
      goOn(id, options, { action: 'resume', body: { browsers: options.browsers } }),
    );
  detachable(existing('retry', 'run its failed rows again, and follow it', ' --row 12'))
    .option(
      '--row <number>',
      'only this row, which may be an unknown one; may be repeated',
      (text: string, rows: number[] = []) => [...rows, wholeNumber(text)],
    )
    .action((id: string, options: Options & { row?: number[] }) =>
      goOn(id, options, { action: 'retry', body: { rows: options.row } }),
    );
}
