import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import type { ImportedRoutine, Routine } from '@watch-and-learn/contracts';
import { type Command, Option } from 'commander';
import { path } from '../api/api.ts';
import { CommandError } from '../command.ts';
import { download, prepareFolder } from '../files/save.ts';
import { openLocal } from '../files/upload.ts';
import { plainLine, plainText } from '../plain-text.ts';
import { findRoutine } from '../routines/find-routine.ts';
import { describeRoutine, listRoutines } from '../routines/wording.ts';
import { ask } from '../terminal/ask.ts';
import { output } from '../terminal/output.ts';
import { apiFor, asClient, type ClientOptions, routineArgument, wholeNumber, withExamples } from './shared.ts';

type ListOptions = ClientOptions & { limit?: number };

async function list(options: ListOptions, q?: string): Promise<void> {
  const items = await apiFor(options).list<Routine>('/routines', { q }, { most: options.limit });
  output.result({ items }, items.length > 0 ? listRoutines(items) : '');
  if (items.length === 0) output.note(q ? 'No routine fits.' : 'No routines. Teach one in the UI, or import one.');
}

async function show(which: string, options: ClientOptions): Promise<void> {
  const routine = await findRoutine(apiFor(options), which);
  output.result(routine, describeRoutine(routine));
}

async function remove(which: string, options: ClientOptions & { yes?: boolean }): Promise<void> {
  const api = apiFor(options);
  const { id, description } = await findRoutine(api, which);
  const named = `"${plainLine(description)}"`;
  if (id !== which && !options.yes) {
    if (!process.stdin.isTTY)
      throw new CommandError(`That is ${named}. To delete it, add --yes or give its id, ${id}.`, 'usage');
    if (!/^y(es)?$/i.test((await ask(`Delete ${named}? [y/N] `)).trim())) throw new CommandError('It was not deleted.');
  }
  await api.call('DELETE', path`/routines/${id}`);
  output.result({ id, deleted: true }, `Deleted ${named}.`);
}

async function exportRoutine(which: string, options: ClientOptions & { format?: string; out?: string }): Promise<void> {
  const { out, format = out && /\.[cm]?[jt]s$/i.test(out) ? 'playwright' : 'json' } = options;
  const api = apiFor(options);
  const { id } = await findRoutine(api, which);
  const source = { route: path`/routines/${id}/export`, query: { format } };
  if (out !== undefined && out !== '-') {
    await prepareFolder(dirname(out));
    await download(api, source, out);
    return output.result({ id, format, file: out }, `Wrote ${out}.`);
  }
  const content = await api.call<string>('GET', source.route, { query: source.query, receive: text });
  if (output.json) output.result(format === 'json' ? JSON.parse(content) : { id, format, content }, '');
  else process.stdout.write(process.stdout.isTTY ? plainText(content) : content);
}

async function importRoutine(file: string, options: ClientOptions): Promise<void> {
  const body = await openLocal(file, 'application/json');
  const api = apiFor(options);
  await api.reach();
  const routine = await api.call<ImportedRoutine>('POST', '/routines/import', { body });
  output.result(routine, describeRoutine(routine));
  for (const warning of routine.warnings) output.note(`Warning: ${plainLine(warning)}`);
}

export function addRoutineCommands(program: Command): void {
  const routines = withExamples(program.command('routines'), 'routines', 'routines show "add a supplier"').description(
    'list, search, show and delete routines',
  );
  asClient(routines.command('list', { isDefault: true }), 'routines list --json')
    .description('list your routines, and those shared with you')
    .option('--limit <count>', 'at most this many', wholeNumber)
    .action((options: ListOptions) => list(options));
  asClient(routines.command('search'), 'routines search supplier invoice')
    .description('list the routines that fit, best first')
    .argument('<words...>', 'what to look for')
    .option('--limit <count>', 'at most this many', wholeNumber)
    .action((words: string[], options: ListOptions) => list(options, words.join(' ')));
  asClient(routines.command('show'), 'routines show "add a supplier"')
    .description("show a routine's parameters, outputs and steps")
    .argument('<routine>', routineArgument)
    .action(show);
  asClient(routines.command('delete'), 'routines delete "add a supplier" --yes')
    .description('delete a routine; unless it is given by its id, this asks first')
    .argument('<routine>', routineArgument)
    .option('--yes', 'do not ask')
    .action(remove);

  const formats = new Option('--format <format>', 'default: playwright if --out names a script, else json');
  asClient(
    program.command('export'),
    'export "add a supplier" > supplier.json',
    'export "add a supplier" --out supplier.mjs',
  )
    .description('write a routine as JSON, or as a Playwright script')
    .argument('<routine>', routineArgument)
    .addOption(formats.choices(['json', 'playwright']))
    .option('--out <file>', 'write or replace this file (default: standard output)')
    .action(exportRoutine);
  asClient(program.command('import'), 'import supplier.json')
    .description('add a routine from exported JSON, or from a Chrome DevTools Recorder file')
    .argument('<file>', 'the file, or - for standard input')
    .action(importRoutine);
}
