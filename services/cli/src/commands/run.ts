import { type Command, Option } from 'commander';
import { prepareFolder } from '../files/save.ts';
import { type HiddenSources, readArguments } from '../routines/arguments.ts';
import { findRoutine } from '../routines/find-routine.ts';
import { givesFiles } from '../routines/wording.ts';
import { type RunOptions, runRoutine } from '../runs/run-routine.ts';
import { apiFor, asClient, type ClientOptions, routineArgument, withHiddenValues } from './shared.ts';

async function run(which: string, words: string[], options: ClientOptions & HiddenSources & RunOptions): Promise<void> {
  const api = apiFor(options);
  const routine = await findRoutine(api, which);
  if (givesFiles(routine)) await prepareFolder(options.out);
  process.exitCode = await runRoutine(api, routine, await readArguments(api, routine, words, options), options);
}

export function addRunCommand(program: Command): void {
  const command = program
    .command('run')
    .description('run a routine, show its steps and save the files that it gives')
    .argument('<routine>', routineArgument)
    .argument('[NAME=value...]', "its parameters; repeat a list's name, and give a file's path")
    .option('--out <folder>', 'where file outputs go; no file is replaced', '.')
    .option('--session <id>', 'run it in this session (default: one of its own)')
    .addOption(new Option('--profile <name>', 'use the sign-ins saved under this name').conflicts('session'))
    .option('--keep-waiting', 'when it needs a person, wait for an answer in the UI instead of exiting with 3');
  asClient(
    withHiddenValues(command),
    'run "add a supplier" name="Acme Ltd" contract=./acme.pdf --out invoices',
    'run "sign in" user=ada --from-env password=SITE_PASSWORD --json',
  ).action(run);
}
