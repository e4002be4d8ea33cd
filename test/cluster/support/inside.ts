import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { V1Pod } from '@kubernetes/client-node';
import { expect } from 'vitest';
import { get, here, kubectl, readyPods } from './kubectl.ts';

/** Runs a function in a new Node process in a pod, and returns its result. It can use nothing around it. */
export async function inPod<Args extends unknown[], Result>(
  pod: string,
  work: (require: NodeJS.Require, ...args: Args) => Result,
  ...args: Args
): Promise<Awaited<Result>> {
  const script = `Promise.resolve((${work})(require, ...${JSON.stringify(args)}))
    .then((result) => process.stdout.write(JSON.stringify(result ?? null), () => process.exit()))`;
  return JSON.parse(await kubectl('exec', pod, '--', 'node', '--eval', script));
}

export function processesIn(pod: string) {
  return inPod(pod, (require) => {
    const { readdirSync, readFileSync } = require('node:fs') as typeof import('node:fs');
    return readdirSync('/proc').flatMap((entry) => {
      try {
        const [, name, state, parent] = /\((.*)\) (.) (\d+)/s.exec(
          readFileSync(`/proc/${Number(entry)}/stat`, 'utf8'),
        )!;
        const command = readFileSync(`/proc/${entry}/cmdline`, 'utf8');
        return { pid: Number(entry), name, state, parent: Number(parent), command };
      } catch {
        return [];
      }
    });
  });
}

/**
 * SIGKILL for the pod's one service, since even a forced delete sends SIGTERM first and so lets it tidy up.
 * A new pod then takes its place.
 */
export async function kill(pod: string) {
  const { pid } = (await processesIn(pod)).find(({ parent }) => parent === 1)!;
  // The shell may go down with the container, so the pod's status is what tells.
  await kubectl('exec', pod, '--', 'sh', '-c', `kill -KILL ${pid}`).catch(() => undefined);
  const exitCode = async () => {
    const [{ state, lastState }] = (await get<V1Pod>('pod', pod)).status!.containerStatuses!;
    return (state?.terminated ?? lastState?.terminated)?.exitCode;
  };
  await expect.poll(exitCode).toBe(137);
  await kubectl('delete', 'pod', pod, '--wait=false');
}

/** Sends Redis one command, from an agent replica, which knows the password and may pass the network policy. */
export async function redis(...command: string[]) {
  const [agent] = await readyPods('agent');
  return inPod(agent, (require, words) => new (require('ioredis'))(process.env.REDIS_URL).call(...words), command);
}

/** Runs a command of the agent service in one of its replicas, and returns the bytes that it printed. */
export async function agentCommand(args: string[], input?: Buffer) {
  const [pod] = await readyPods('agent');
  const exec = [...here, 'exec', ...(input ? ['-i'] : []), pod, '-c', 'agent', '--'];
  const running = promisify(execFile)('kubectl', [...exec, 'node', 'services/agent/dist/main.js', ...args], {
    encoding: 'buffer',
    maxBuffer: 2 ** 28,
  });
  running.child.stdin!.end(input);
  return (await running).stdout;
}
