import { generateKeyPairSync } from 'node:crypto';
import { rmSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { type Settings, SettingsError } from '@watch-and-learn/contracts';
import type { FastifyInstance } from 'fastify';
import { pino } from 'pino';
import { createServer } from './api/server.ts';
import type { WebSource } from './api/web.ts';
import { Background } from './background.ts';
import type { BrowserCommand } from './browsers/browser-child.ts';
import { LocalHost } from './browsers/local-host.ts';
import { MemoryBus } from './bus/memory-bus.ts';
import { localUrl, privateNetworksOpen } from './listening.ts';
import { createServices } from './services.ts';
import { DataFolder } from './store/data-folder.ts';
import { openSqliteStore } from './store/sqlite-store.ts';

const reconcileMilliseconds = 5000;
const embedMilliseconds = 60_000;

export interface RunningApp {
  url: string;
  signInLink: string;
  stop: () => Promise<void>;
}

export async function startApp(
  settings: Settings,
  paths: { browserEntry: string; web: WebSource },
): Promise<RunningApp> {
  const log = pino({
    level: settings.WL_LOG_LEVEL,
    // A query can hold a sign-in link's token.
    serializers: { req: ({ method, url }: { method: string; url: string }) => ({ method, path: url.split('?')[0] }) },
  });
  const folder = new DataFolder(settings);
  const store = openSqliteStore(folder.file('store.sqlite'));
  const bus = new MemoryBus();
  const background = new Background(log);
  // Browsers end with this process, so the key need not outlive it.
  const { privateKey, publicKey } = generateKeyPairSync('ed25519');
  const browserCommand = (): BrowserCommand => ({
    entry: paths.browserEntry,
    settings: {
      WL_POD_PUBLIC_KEY: publicKey.export({ type: 'spki', format: 'der' }).toString('base64'),
      WL_POD_PRIVATE_NETWORKS: privateNetworksOpen(settings, address) ? 'open' : 'closed',
      WL_POD_CLOSED_PORTS: String(address.port),
      WL_ALLOWED_NETWORKS: settings.WL_ALLOWED_NETWORKS.join(),
      WL_CHROMIUM_PATH: settings.WL_CHROMIUM_PATH,
    },
  });
  const host = new LocalHost(browserCommand, settings.WL_WARM_BROWSERS, log);

  const secret = folder.secret('secret');
  const adminToken = settings.WL_ADMIN_TOKEN ?? folder.secret('admin-token');
  const services = await createServices(
    settings,
    { store, bus, host, signingKey: privateKey, secret, adminToken },
    background,
    log,
  );
  const reconcile = async (): Promise<void> => {
    await services.sessions.reconcile();
    await services.runs.reconcile();
  };
  await reconcile();

  const server = await createServer(services, paths.web, log);
  const address = await listen(server, settings);
  host.warmUp();
  services.embedSoon();
  background.every(reconcileMilliseconds, 'check on sessions and runs', reconcile);
  background.every(embedMilliseconds, 'embed routines', () => services.retrieval.embedPending());

  const listeningUrl = localUrl(address);
  folder.write('service.json', JSON.stringify({ url: listeningUrl }));
  const url = settings.WL_PUBLIC_URL ? new URL(settings.WL_PUBLIC_URL).origin : listeningUrl;
  return {
    url,
    signInLink: `${url}/api/v1/sign-in?token=${await services.tokens.issueLink(services.administrator.id)}`,
    stop: async (): Promise<void> => {
      rmSync(folder.file('service.json'), { force: true });
      await Promise.all([server.close(), host.close(), background.stop()]);
      await bus.close();
      await store.close();
      folder.release();
    },
  };
}

async function listen(server: FastifyInstance, { WL_HOST, WL_PORT }: Settings): Promise<AddressInfo> {
  await server.ready();
  try {
    await server.listen({ host: WL_HOST, port: WL_PORT });
    return server.server.address() as AddressInfo;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'EADDRINUSE') throw new SettingsError(`WL_PORT is ${WL_PORT}, which is in use. Expected a free port.`);
    if (code === 'EACCES') throw new SettingsError(`WL_PORT is ${WL_PORT}. Expected a port that this user may open.`);
    throw new SettingsError(`WL_HOST is "${WL_HOST}". Expected an address of this machine (${message}).`);
  }
}
