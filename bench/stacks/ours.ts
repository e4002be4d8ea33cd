import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { ServiceReady, type Session } from '@watch-and-learn/contracts';
import { WebSocket } from 'ws';
import { root } from '../../scripts/root.js';
import { Api } from '../../services/cli/src/api/api.ts';
import { request } from '../../services/cli/src/api/client.ts';
import { cpuPercent, processTrees, type Process } from '../processes.ts';
import { Scratch } from './scratch.ts';
import type { Stack } from './stack.ts';

export interface OurStack extends Stack {
  /** Sends a message, whose run must succeed. */
  command(text: string): Promise<void>;
  /** Returns once the next spare browser is ready. */
  endSession(): Promise<void>;
}

/** The API does not say when the spare browser is ready, but its processes go quiet. */
async function untilSpareIsReady(service: number | undefined): Promise<void> {
  for (let seconds = 0; seconds < 60; seconds += 1) {
    const [percent] = await cpuPercent(1, () => processTrees([service]));
    if (percent < 5 && processTrees([service]).some(({ name }) => name.startsWith('chrom'))) return;
  }
  throw new Error('The service had no browser ready after a minute.');
}

/** The agent service as `npm start` runs it, for one session. */
export async function startOurs(settings: { WL_WARM_BROWSERS?: '0' } = {}): Promise<OurStack> {
  const scratch = new Scratch();
  const token = randomUUID();
  const { PATH, HOME, WL_CHROMIUM_PATH } = process.env;
  const service = scratch.spawn(process.execPath, [join(root, 'services/agent/dist/main.js')], {
    env: {
      PATH,
      HOME,
      WL_CHROMIUM_PATH,
      WL_PORT: '0',
      WL_DATA_DIR: scratch.folder,
      WL_ADMIN_TOKEN: token,
      ...settings,
    },
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  const [ready] = (await once(service, 'message', { signal: AbortSignal.timeout(60_000) })) as unknown[];
  const api = new Api({ url: ServiceReady.parse(ready).url, token });
  if (!settings.WL_WARM_BROWSERS) await untilSpareIsReady(service.pid);
  const findBrowser = (): number | undefined => processTrees([service.pid])[1]?.pid;
  let browser = findBrowser();
  let sessionId = '';
  const streams: WebSocket[] = [];

  async function command(text: string): Promise<void> {
    const { id } = await api.sendMessage(sessionId, text);
    const run = await api.run(id, 50, AbortSignal.timeout(60_000));
    if (run.status !== 'succeeded') throw new Error(`"${text}" was ${run.status}: ${run.message}`);
  }
  const navigate = (url: string): Promise<void> => command(`Navigate to ${url}`);

  return {
    async openSession(url): Promise<void> {
      sessionId = (await request<Session>(api.connection, 'POST', '/sessions', { body: {} })).id;
      browser ??= findBrowser();
      await navigate(url);
    },
    navigate,
    command,
    async endSession(): Promise<void> {
      await request(api.connection, 'DELETE', `/sessions/${sessionId}`);
      while (processTrees([browser]).length > 0) await sleep(100);
      await untilSpareIsReady(service.pid);
      browser = findBrowser();
    },
    async watch(onFrame): Promise<void> {
      const stream = new WebSocket(`${api.connection.url}/api/v1/sessions/${sessionId}/stream`, {
        headers: { authorization: `Bearer ${token}` },
      });
      streams.push(stream.on('message', onFrame));
      await once(stream, 'open');
    },
    stopWatching: (): void => streams.splice(0).forEach((stream) => stream.close()),
    frame: (ago): Promise<Buffer> =>
      request(api.connection, 'GET', `/sessions/${sessionId}/frame`, { query: { ago }, receive: buffer }),
    captureProcesses: (): Process[] =>
      processTrees([service.pid]).filter(
        ({ pid, parent, name }) =>
          pid === service.pid || pid === browser || (parent === browser && name === 'X0tigervnc'),
      ),
    sessionProcesses: (): Process[] => processTrees([browser]),
    sharedProcesses: (): Process[] => processTrees([service.pid]).slice(0, 1),
    [Symbol.asyncDispose]: (): Promise<void> => scratch.clear(),
  };
}
