import { SettingsError } from '@watch-and-learn/contracts';
import { output } from './terminal/output.ts';

export const exitCodes = {
  failed: 1,
  usage: 2,
  waiting: 3,
  unreachable: 4,
  unauthenticated: 5,
  interrupted: 130,
} as const;
export type FailureKind = keyof typeof exitCodes;

/** A failure that is explained in its message, and needs no stack trace. */
export class CommandError extends Error {
  exitCode: number;
  /** What a script branches on, where the exit code says too little. */
  code: string;
  /** What was started before the failure, which a script must not start again. */
  started: { runId?: string; batchId?: string; sessionId?: string } = {};

  constructor(message: string, kind: FailureKind = 'failed') {
    super(message);
    this.exitCode = exitCodes[kind];
    this.code = kind;
  }
}

/** The same failure, saying what had been started by then. It is no longer one of usage, which would mean that nothing ran. */
export function afterStart(error: unknown, sentence: string, started: CommandError['started']): unknown {
  if (!(error instanceof CommandError)) return error;
  const exitCode = error.exitCode === exitCodes.usage ? exitCodes.failed : error.exitCode;
  return Object.assign(error, { message: `${error.message}\n${sentence}`, exitCode, started });
}

function report({ code, message, started, exitCode }: CommandError): void {
  if (output.json) output.result({ error: { code, message, ...started } }, '');
  else output.note(message);
  process.exitCode = exitCode;
}

/** Runs a process's one command, and turns its failure into a message and an exit code. */
export async function runCommand(command: () => Promise<unknown>): Promise<void> {
  // The launcher's channel closes however the launcher dies.
  process.once('disconnect', () => process.kill(process.pid, 'SIGTERM'));
  process.channel?.unref();
  if (process.connected === false) process.exit(exitCodes.interrupted);

  try {
    await command();
  } catch (error) {
    if (error instanceof CommandError) return report(error);
    if (error instanceof SettingsError) return report(new CommandError(error.message, 'usage'));
    report(new CommandError(`Something unforeseen went wrong: ${String(error)}`));
    throw error;
  }
}
