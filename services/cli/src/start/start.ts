import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { ServiceReady } from '@watch-and-learn/contracts';
import { CommandError, exitCodes } from '../command.ts';
import { loadSettings } from '../settings.ts';
import { ensureInstalled } from '../system/install.ts';
import { browserPackages } from '../system/packages.ts';
import { onEndingSignal } from '../system/signals.ts';
import { output } from '../terminal/output.ts';

/** Beyond the time that the service may wait for batches' rows. */
const shutdownSeconds = 20;

/** Fails, with the reason, unless the settings are right and the system packages are there. */
export async function prepareToStart(): Promise<void> {
  await ensureInstalled(browserPackages(loadSettings().WL_CHROMIUM_PATH));
}

function announce(message: unknown): void {
  const ready = ServiceReady.safeParse(message).data;
  if (!ready) return;
  const { url, signInLink } = ready;
  output.result(
    { url, signInLink },
    `\nWatch and Learn is running at ${url}\n\n  Sign in: ${signInLink}\n\nCtrl-C stops it.`,
  );
}

/** Runs the agent service until it ends or this process is told to. The service ends with its IPC channel too. */
export async function serve(agentEntry: string): Promise<void> {
  if (!existsSync(agentEntry)) throw new CommandError(`${agentEntry} is missing. In a checkout, run npm start.`);
  const service = fork(agentEntry, { stdio: ['ignore', output.json ? process.stderr : 'inherit', 'inherit', 'ipc'] });
  service.on('message', announce);

  const patienceSeconds = loadSettings().WL_FINISH_ROWS_SECONDS + shutdownSeconds;
  let stopping = false;
  onEndingSignal(() => {
    if (stopping) return;
    stopping = true;
    service.kill('SIGTERM');
    setTimeout(() => service.kill('SIGKILL'), patienceSeconds * 1000).unref();
  });

  const [code, signal] = (await once(service, 'exit')) as [number | null, string | null];
  if (signal && (!stopping || signal === 'SIGKILL')) throw new CommandError(`The service was killed by ${signal}.`);
  // The service has said why.
  if (code && output.json) throw new CommandError('The service failed. Its reason is on standard error.');
  if (code) process.exitCode = exitCodes.failed;
}
