import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { CommandError, exitCodes } from '../command.ts';
import { loadSettings } from '../settings.ts';
import { onEndingSignal } from '../system/signals.ts';

/** Only the agent service knows the store, so its program does the work, and says how it went. */
export async function runInAgent(agentEntry: string, args: string[]): Promise<void> {
  if (!existsSync(agentEntry)) throw new CommandError(`${agentEntry} is missing. In a checkout, run npm run build.`);
  loadSettings();
  const child = spawn(process.execPath, [agentEntry, ...args], { stdio: 'inherit' });
  onEndingSignal(() => child.kill());
  const [code] = (await once(child, 'exit')) as [number | null];
  process.exitCode = code ?? exitCodes.interrupted;
}
