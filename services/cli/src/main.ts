import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { CommanderError } from 'commander';
import { CommandError, exitCodes, runCommand } from './command.ts';
import { createProgram, type Manifest } from './commands/program.ts';

const manifest = new URL('../../../package.json', import.meta.url);
const agentEntry = fileURLToPath(new URL('../../agent/dist/main.js', import.meta.url));

const program = createProgram(JSON.parse(readFileSync(manifest, 'utf8')) as Manifest, agentEntry);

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
