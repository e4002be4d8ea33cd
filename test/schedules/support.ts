import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { onTestFinished } from 'vitest';
import type { Store } from '../../services/agent/src/store/store.ts';
import { startInstallation } from '../accounts/installation.ts';

/** An endpoint on loopback. It answers with `statuses` in turn, and then with 204. */
export async function listenForWebhooks(
  statuses: number[] = [],
  serve: (listener: RequestListener) => Server = createServer,
) {
  const requests: { url: string; headers: IncomingHttpHeaders; body: string }[] = [];
  const server = serve(async (request, response) => {
    requests.push({ url: request.url!, headers: request.headers, body: await text(request) });
    response.writeHead(statuses.shift() ?? 204, { location: '/elsewhere' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    server,
    port,
    url: `http://127.0.0.1:${port}/hook`,
    requests,
    stop: () => void server.close().closeAllConnections(),
    /** Throws if a signature is wrong. */
    events: (secret: string) =>
      requests.map(({ body, headers }) => new Webhook(secret).verify(body, headers as any) as any),
  };
}

/** For one test. */
export async function startReceiver(...options: Parameters<typeof listenForWebhooks>) {
  const receiver = await listenForWebhooks(...options);
  onTestFinished(receiver.stop);
  return receiver;
}

/** The real service, whose browsers are for ever about to start. Its timers are off: tests give it the time. */
export async function startWithoutBrowsers(store: Store, settings: Record<string, string> = {}) {
  const site = await startInstallation(store, settings);
  site.host.create = async (name, spec) => ({
    name,
    uid: randomUUID(),
    ...spec,
    createdAt: new Date().toISOString(),
    status: 'starting',
  });
  return {
    ...site,
    addReplica: async (...options: Parameters<typeof site.addReplica>) => (await site.addReplica(...options)).services,
    /** And with them their runs. */
    async endSessions() {
      for (const session of await site.services.sessionRecords.live()) await site.services.sessions.end(session);
    },
  };
}
