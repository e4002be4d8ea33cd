import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { CommandError, exitCodes } from '../command.ts';
import { onEndingSignal } from './signals.ts';

/**
 * Runs one of the agent service's own commands, since only it knows the store and the model.
 * `said` is what it wrote to the stream that is `kept`; the others are this process's.
 */
export async function runInAgent(
  agentEntry: string,
  args: string[],
  kept?: 'stdout' | 'stderr',
): Promise<{ code: number; said: string }> {
  if (!existsSync(agentEntry)) throw new CommandError(`${agentEntry} is missing. In a checkout, run npm run build.`);
  const stdio = ['stdin', 'stdout', 'stderr'].map((name) => (name === kept ? 'pipe' : 'inherit'));
  const child = spawn(process.execPath, [agentEntry, ...args], { stdio });
  const stopListening = onEndingSignal(() => child.kill());
  const stream = kept && child[kept];
  const [said, [code]] = await Promise.all([
    stream ? text(stream) : '',
    once(child, 'exit') as Promise<[number | null]>,
  ]);
  stopListening();
  return { code: code ?? exitCodes.interrupted, said };
}
