import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Command, CommanderError } from 'commander';
import { CommandError, exitCodes, runCommand } from './command.ts';
import { addBatchCommands } from './commands/batch.ts';
import { addLoginCommands } from './commands/login.ts';
import { addRoutineCommands } from './commands/routines.ts';
import { addRunCommand } from './commands/run.ts';
import { addServiceCommands } from './commands/service.ts';
import { addSessionCommands } from './commands/sessions.ts';
import { output } from './terminal/output.ts';

const manifest = new URL('../../../package.json', import.meta.url);
const { version, description } = JSON.parse(readFileSync(manifest, 'utf8')) as { version: string; description: string };

const agentEntry = fileURLToPath(new URL('../../agent/dist/main.js', import.meta.url));

const exitCodeHelp = `
Exit codes:
  0    success
  ${exitCodes.failed}    a run, a row or the command failed
  ${exitCodes.usage}    bad usage or input; nothing ran
  ${exitCodes.waiting}    it waits for a person
  ${exitCodes.unreachable}    no service
  ${exitCodes.unauthenticated}    no token, or a refused one
  ${exitCodes.interrupted}  interrupted`;

const program = new Command('watch-and-learn')
  .description(description)
  .version(version)
  .option('--json', 'write only JSON to standard output, errors too')
  .on('option:json', () => (output.json = true))
  .configureHelp({ showGlobalOptions: true })
  .addHelpText('after', `\nExample:\n  watch-and-learn run "add a supplier" name="Acme Ltd"\n${exitCodeHelp}`)
  .configureOutput({ outputError() {} })
  .exitOverride();

addServiceCommands(program, agentEntry);
addLoginCommands(program);
addSessionCommands(program);
addRoutineCommands(program);
addRunCommand(program);
addBatchCommands(program);

// The reader of a pipe may go, as `head` does. What a command has begun is still seen through.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.once('exit', () => (process.exitCode ||= exitCodes.failed));
  });
}

await runCommand(async () => {
  try {
    await program.parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return;
    const complaint = error.code === 'commander.help' ? 'Name a command.' : error.message;
    throw new CommandError(`${complaint}\nAdd --help to see the commands and their options.`, 'usage');
  }
});
