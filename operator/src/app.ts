import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { KubeConfig } from '@kubernetes/client-node';
import type { OperatorSettings } from '@watch-and-learn/contracts';
import { pino } from 'pino';
import { kubernetesApi } from './cluster/kubernetes.ts';
import { Controller } from './controller.ts';
import { Election } from './leader/election.ts';
import { kubernetesLease } from './leader/lease.ts';
import { Metrics } from './metrics.ts';

const finishMilliseconds = 3000;

/** Resolves once `stopping` has aborted and the Lease is given up. */
export async function runOperator(settings: OperatorSettings, stopping: AbortSignal): Promise<void> {
  const { WL_KUBERNETES_NAMESPACE: namespace, WL_OPERATOR_NAME: name } = settings;
  const log = pino({ level: settings.WL_LOG_LEVEL });
  const config = new KubeConfig();
  config.loadFromDefault();
  // Two processes may share a host name.
  const identity = `${hostname()}_${randomUUID().slice(0, 8)}`;
  const election = new Election(kubernetesLease(config, namespace, name), identity, log);
  const metrics = new Metrics();
  let controller: Controller | undefined;

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = request.url?.split('?')[0];
    if (path === '/metrics') {
      const text = await metrics.text(controller?.view, settings.WL_WARM_BROWSERS);
      response.writeHead(200, { 'Content-Type': metrics.contentType }).end(text);
    } else if (path === '/readyz' && !(election.inTouch && (controller?.watching ?? true))) {
      response.writeHead(503).end('Out of touch with the API server.\n');
    } else {
      response.writeHead(path === '/healthz' || path === '/readyz' ? 200 : 404).end();
    }
  }
  const server = createServer((request, response) => void answer(request, response));
  await once(server.listen(settings.WL_METRICS_PORT), 'listening');

  log.info({ identity, namespace }, 'Waiting for the Lease.');
  await election.run(stopping, (term) => {
    log.info('Leading.');
    controller = new Controller(kubernetesApi(config, namespace, name, term), settings, metrics, log, term.signal);
    term.signal.addEventListener('abort', () => {
      log.info('No longer leading.');
      controller = undefined;
    });
  });

  // While a write is unanswered, the next leader has to wait out the Lease.
  const finished = await Promise.race([controller?.stop().then(() => true) ?? true, sleep(finishMilliseconds, false)]);
  if (finished) await election.release();
}
