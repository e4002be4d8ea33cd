import type { Command } from 'commander';
import { CommandError, exitCodes } from '../command.ts';
import { doctor } from '../doctor/doctor.ts';
import { loadSettings } from '../settings.ts';
import { prepareToStart, serve } from '../start/start.ts';
import { runInAgent } from '../system/run-in-agent.ts';
import { output } from '../terminal/output.ts';
import { asClient, type ClientOptions, sourcesOf, withExamples } from './shared.ts';

async function moveData(agentEntry: string, args: string[], file: string): Promise<void> {
  loadSettings();
  const { code, said } = await runInAgent(agentEntry, [...args, '--', file], output.json ? 'stderr' : undefined);
  const message = said.trim();
  if (output.json && code !== 0)
    throw new CommandError(message, code === exitCodes.interrupted ? 'interrupted' : 'failed');
  output.result({ file, message }, '');
  process.exitCode = code;
}

/** The commands about this machine's own service. */
export function addServiceCommands(program: Command, agentEntry: string): void {
  withExamples(program.command('start'), 'start')
    .description('start the service and print a sign-in link; settings come from the environment and .env')
    .action(async () => {
      await prepareToStart();
      await serve(agentEntry);
    });

  asClient(program.command('doctor'), 'doctor')
    .description('check this machine, the settings and the service; sends the model and Voyage one real request each')
    .action(async (options: ClientOptions) => {
      process.exitCode = await doctor(agentEntry, sourcesOf(options));
    });

  withExamples(program.command('backup'), 'backup monday.backup')
    .description('write all accounts, routines, runs and pictures to one file, also while the service runs')
    .argument('<file>', 'a new file, or - for standard output')
    .action((file: string) => {
      if (file === '-' && output.json)
        throw new CommandError('Standard output takes the backup or --json, not both.', 'usage');
      return moveData(agentEntry, ['backup'], file);
    });

  withExamples(program.command('restore'), 'restore monday.backup')
    .description('fill an empty store from a backup; stop the service first')
    .argument('<file>', 'a backup, or - for standard input')
    .option('--replace', 'also if the store holds data, which is then lost')
    .action((file: string, { replace }: { replace?: boolean }) =>
      moveData(agentEntry, ['restore', ...(replace ? ['--replace'] : [])], file),
    );
}
