import { spawn, type SpawnOptions } from 'node:child_process';
import { join } from 'node:path';
import { CommandError } from '../services/cli/src/command.ts';
import { finished } from '../services/cli/src/system/child.ts';
import { root } from './root.js';

/** Runs this Node, by default from the root, and fails if it does. */
export async function runNode(name: string, args: string[], options: SpawnOptions = {}): Promise<void> {
  const env = { NEXT_TELEMETRY_DISABLED: '1', ...(options.env ?? process.env) };
  const failure = await finished(spawn(process.execPath, args, { cwd: root, stdio: 'inherit', ...options, env }));
  if (failure) throw new CommandError(`${name} ${failure}.`);
}

/** Runs the command of an installed package. */
export function runTool(name: string, args: string[], options?: SpawnOptions): Promise<void> {
  return runNode(name, [join(root, 'node_modules/.bin', name), ...args], options);
}
