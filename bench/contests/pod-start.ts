import { setTimeout as sleep } from 'node:timers/promises';
import { labels } from '../../operator/src/pods/labels.ts';
import { ingressUrl } from '../../test/cluster/support/environment.ts';
import { findHostAddress } from '../../test/cluster/support/host-address.ts';
import { isReady, kubectl, pods } from '../../test/cluster/support/kubectl.ts';
import { makeNamespace, removeNamespace } from '../../test/cluster/support/namespace.ts';
import { install, poolSize, readAdminToken } from '../../test/cluster/support/values.ts';
import { Api } from '../../test/support/product.ts';
import { whyNoCluster } from '../cluster/consent.ts';
import { until } from '../cluster/until.ts';
import type { Arena, Contest, Effort, Side } from '../contest.ts';
import { startSite } from '../site.ts';

const poolSizes: Record<Side, number> = { ours: poolSize, peer: 0 };
/** A pod needs less than the stacks whose memory is read. */
const mostSettleSeconds = 2;
const changesPerStart = 10;
const operator = '--selector=app.kubernetes.io/component=operator';

async function resizePool(size: number): Promise<void> {
  await kubectl('set', 'env', 'deployment', operator, `WL_WARM_BROWSERS=${size}`);
  await kubectl('rollout', 'status', 'deployment', operator);
}

/** No pod is starting, leaving or claimed. */
async function whenPoolIs(size: number): Promise<void> {
  await until(`a pool of ${size}`, async () => {
    const browsers = await pods('browser');
    return browsers.length === size && browsers.every((pod) => isReady(pod) && pod.metadata?.labels?.[labels.warm]);
  });
}

async function timeStart(api: Api, url: string): Promise<{ whole: number; session: number }> {
  const began = performance.now();
  const { id } = await api.startSession();
  const session = performance.now() - began;
  const run = await api.say(id, `Navigate to ${url}`);
  const whole = performance.now() - began;
  if (run.status !== 'succeeded') throw new Error(`Navigating was ${run.status}: ${run.message}`);
  await api.endSession(id);
  return { whole, session };
}

async function open({ settleSeconds, changes }: Effort): Promise<Arena | { leftOut: string }> {
  const leftOut = await whyNoCluster();
  if (leftOut) return { leftOut };
  await using held = new AsyncDisposableStack();
  const hostAddress = await findHostAddress();
  const site = held.use(await startSite(hostAddress));
  await makeNamespace();
  held.defer(async () => void (await removeNamespace()));
  await install(hostAddress);
  const api = new Api(ingressUrl, await readAdminToken());
  await until('the ingress', async () => (await api.fetch('GET', '/me')).ok);
  let size = poolSize;
  // Untimed, since new replicas are still loading and compiling their code.
  await timeStart(api, site.stillUrl);

  const arena = held.move();
  return {
    async takeTurn(side): Promise<Record<string, number[]>> {
      if (size !== poolSizes[side]) await resizePool((size = poolSizes[side]));
      const starts = [];
      while (starts.length < changes / changesPerStart) {
        await whenPoolIs(size);
        await sleep(Math.min(settleSeconds, mostSettleSeconds) * 1000);
        starts.push(await timeStart(api, site.stillUrl));
      }
      return {
        pod_start: starts.map(({ whole }) => whole),
        pod_start_until_ready: starts.map(({ session }) => session),
      };
    },
    [Symbol.asyncDispose]: (): Promise<void> => arena.disposeAsync(),
  };
}

/** From `POST /sessions` until a first navigation is answered, through the ingress, with a warm pool and with none. */
export const contest: Contest = { goals: { pod_start: { unit: 'ms', atMost: 0.05 } }, open };
