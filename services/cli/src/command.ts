import { SettingsError } from '@watch-and-learn/contracts';
import { plainText } from './plain-text.ts';

export const exitCodes = { failed: 1, usage: 2, interrupted: 130 } as const;

/** A failure that is explained in its message, and needs no stack trace. */
export class CommandError extends Error {}

/** Runs a process's one command, and turns its failure into a message and an exit code. */
export async function runCommand(command: () => Promise<unknown>): Promise<void> {
  // The launcher's channel closes however the launcher dies.
  process.once('disconnect', () => process.kill(process.pid, 'SIGTERM'));
  process.channel?.unref();
  if (process.connected === false) process.exit(exitCodes.interrupted);

  try {
    await command();
  } catch (error) {
    if (!(error instanceof CommandError || error instanceof SettingsError)) throw error;
    console.error(plainText(error.message));
    process.exitCode = error instanceof SettingsError ? exitCodes.usage : exitCodes.failed;
  }
}
