import type { Run } from '@watch-and-learn/contracts';
import type { Terminal } from '../terminal/terminal.ts';
import type { RunFollower } from './run-follower.ts';
import { describeWait } from './wording.ts';

export function isFarewell(line: string): boolean {
  return /^(exit|quit)$/i.test(line.trim());
}

/** What the person types for a waiting run; or the run, if it gets its answer elsewhere; or nothing, if they leave. */
export async function askForAnswer(
  run: Run,
  terminal: Terminal,
  follower: RunFollower,
  leaving: AbortSignal,
): Promise<string | Run | undefined> {
  if (run.waitingFor) terminal.print(describeWait(run.waitingFor));
  const secret = run.waitingFor?.secret;
  const settled = new AbortController();
  const signal = AbortSignal.any([settled.signal, leaving]);

  const typed = terminal.ask('? ', { secret, signal });
  const answer = await Promise.race([typed, follower.movedOn(run, signal)]).finally(() => settled.abort());
  await typed;
  leaving.throwIfAborted();
  return typeof answer === 'string' && !secret && isFarewell(answer) ? undefined : answer;
}
