import { Command } from 'commander';
import { exitCodes } from '../command.ts';
import { output } from '../terminal/output.ts';
import { addBatchCommands } from './batch.ts';
import { addLoginCommands } from './login.ts';
import { addRoutineCommands } from './routines.ts';
import { addRunCommand } from './run.ts';
import { addServiceCommands } from './service.ts';
import { addSessionCommands } from './sessions.ts';

export interface Manifest {
  version: string;
  description: string;
}

const exitCodeHelp = `
Exit codes:
  0    success
  ${exitCodes.failed}    a run, a row or the command failed
  ${exitCodes.usage}    bad usage or input; nothing ran
  ${exitCodes.waiting}    it waits for a person
  ${exitCodes.unreachable}    no service
  ${exitCodes.unauthenticated}    no token, or a refused one
  ${exitCodes.interrupted}  interrupted`;

export function createProgram({ version, description }: Manifest, agentEntry: string): Command {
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
  return program;
}
