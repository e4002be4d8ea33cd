import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Settings, SettingsError } from '@watch-and-learn/contracts';
import type { FastifyInstance } from 'fastify';
import { createServer } from './api/server.ts';
import type { WebSource } from './api/web.ts';
import { Background } from './background.ts';
import { topics } from './bus/topics.ts';
import { localUrl } from './listening.ts';
import { openCluster } from './platforms/cluster.ts';
import { openOneMachine } from './platforms/one-machine.ts';
import { keepErasing } from './retention/index.ts';
import { createServices } from './services.ts';
import { createLog } from './telemetry/log.ts';

const reconcileMilliseconds = 5000;
const embedMilliseconds = 60_000;
/** Past this, going is better than waiting: the store is safe at any moment, and an action is never sent twice. */
const finishMilliseconds = 8000;

export interface RunningApp {
  url: string;
  signInLink: string | undefined;
  /** `hurry` cuts the wait for batches' rows short. */
  stop: (hurry: AbortSignal) => Promise<void>;
  hasBatches: () => boolean;
}

export async function startApp(
  settings: Settings,
  paths: { browserEntry: string; web: WebSource },
): Promise<RunningApp> {
  const log = createLog(settings);
  const namespace = settings.WL_KUBERNETES_NAMESPACE;
  const platform = await (namespace
    ? openCluster(settings, namespace, log)
    : openOneMachine(settings, paths.browserEntry, log));
  const { store, bus, host } = platform;
  const background = new Background(log);
  const services = await createServices(settings, platform, background, log);
  await services.reconcile();

  const draining = new AbortController();
  const server = await createServer(services, paths.web, draining.signal, log);
  const address = await listen(server, settings, 'WL_PORT');
  if (platform.poolSize)
    services.metrics.gauge('wl_pool_browsers', 'Browsers kept for new sessions.', platform.poolSize);
  const metricsServer = settings.WL_METRICS_PORT === undefined ? undefined : services.metrics.createServer();
  if (metricsServer) await listen(metricsServer, settings, 'WL_METRICS_PORT');
  platform.onListening?.(address);
  services.webhooks.start();
  services.startSchedules(draining.signal);

  services.embedSoon();
  const reconcileNow = background.every(reconcileMilliseconds, 'check on sessions and runs', services.reconcile);
  bus.subscribe(topics.replicaLeft, reconcileNow);
  const takeUpBatches = background.every(reconcileMilliseconds, 'check on batches', () => services.batches.reconcile());
  bus.subscribe(topics.replicaLeft, takeUpBatches);
  takeUpBatches();
  background.every(embedMilliseconds, 'embed routines', () => services.retrieval.embedPending());
  keepErasing(store, settings, background);

  const finish = async (): Promise<void> => {
    await Promise.all([server.close(), metricsServer?.close(), host.close(), background.stop()]);
    bus.notify(topics.replicaLeft);
    await bus.close();
    await store.close();
  };
  const url = settings.WL_PUBLIC_URL ? new URL(settings.WL_PUBLIC_URL).origin : localUrl(address);
  return {
    url,
    signInLink: platform.showsSignInLink
      ? `${url}/api/v1/sign-in?token=${await services.tokens.issueLink(services.administrator.id)}`
      : undefined,
    hasBatches: () => services.batches.isBusy,
    stop: async (hurry): Promise<void> => {
      draining.abort();
      await Promise.all([
        sleep(platform.drainSeconds * 1000),
        services.batches.drain(settings.WL_FINISH_ROWS_SECONDS, hurry),
      ]);
      await Promise.race([finish(), sleep(finishMilliseconds)]);
      platform.release?.();
    },
  };
}

async function listen(
  server: FastifyInstance,
  settings: Settings,
  name: 'WL_PORT' | 'WL_METRICS_PORT',
): Promise<AddressInfo> {
  const { WL_HOST, [name]: port } = settings;
  await server.ready();
  try {
    await server.listen({ host: WL_HOST, port });
    return server.server.address() as AddressInfo;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'EADDRINUSE') throw new SettingsError(`${name} is ${port}, which is in use. Expected a free port.`);
    if (code === 'EACCES') throw new SettingsError(`${name} is ${port}. Expected a port that this user may open.`);
    throw new SettingsError(`WL_HOST is "${WL_HOST}". Expected an address of this machine (${message}).`);
  }
}
