import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { ServiceReady, type Session } from '@watch-and-learn/contracts';
import { WebSocket } from 'ws';
import { root } from '../../scripts/root.js';
import { Api } from '../../services/cli/src/api/api.ts';
import { request } from '../../services/cli/src/api/client.ts';
import { cpuSeconds, processTrees, type Process } from '../processes.ts';
import { Scratch } from './scratch.ts';
import type { Stack } from './stack.ts';

/** The API does not say when the spare browser is ready, but its processes go quiet. */
async function spareBrowserOf(service: number | undefined): Promise<number> {
  for (let seconds = 0; seconds < 60; seconds += 1) {
    const before = cpuSeconds(processTrees([service]));
    await delay(1000);
    const tree = processTrees([service]);
    const spare = tree.find(({ parent }) => parent === service);
    if (spare && tree.some(({ name }) => name.startsWith('chrom')) && cpuSeconds(tree) - before < 0.05)
      return spare.pid;
  }
  throw new Error('The service had no browser ready after a minute.');
}

/** The agent service as `npm start` runs it, with the default settings. */
export async function startOurs(): Promise<Stack> {
  const scratch = new Scratch();
  const token = randomUUID();
  const { PATH, HOME, WL_CHROMIUM_PATH } = process.env;
  const service = scratch.spawn(process.execPath, [join(root, 'services/agent/dist/main.js')], {
    env: { PATH, HOME, WL_CHROMIUM_PATH, WL_PORT: '0', WL_DATA_DIR: scratch.folder, WL_ADMIN_TOKEN: token },
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  const [ready] = (await once(service, 'message', { signal: AbortSignal.timeout(60_000) })) as unknown[];
  const api = new Api({ url: ServiceReady.parse(ready).url, token });
  const browser = await spareBrowserOf(service.pid);
  let sessionId = '';

  async function navigate(url: string): Promise<void> {
    const { id } = await api.sendMessage(sessionId, `Navigate to ${url}`);
    const run = await api.run(id, 50, AbortSignal.timeout(60_000));
    if (run.status !== 'succeeded') throw new Error(`Navigating was ${run.status}: ${run.message}`);
  }

  return {
    async openSession(url): Promise<void> {
      sessionId = (await request<Session>(api.connection, 'POST', '/sessions', { body: {} })).id;
      await navigate(url);
    },
    navigate,
    async watch(onFrame): Promise<void> {
      const stream = new WebSocket(`${api.connection.url}/api/v1/sessions/${sessionId}/stream`, {
        headers: { authorization: `Bearer ${token}` },
      });
      stream.on('message', onFrame);
      await once(stream, 'open');
    },
    sessionProcesses: (): Process[] => processTrees([browser]),
    sharedProcesses: (): Process[] => processTrees([service.pid]).slice(0, 1),
    [Symbol.asyncDispose]: (): Promise<void> => scratch.clear(),
  };
}
