import { inject, vi } from 'vitest';
import { Api } from '../../support/product.ts';
import { ingressUrl } from './environment.ts';
import { get, inPod, readyPods } from './kubectl.ts';
import { poolSize } from './values.ts';

export const { hostAddress, adminToken } = inject('cluster');

/** The first administrator, through the ingress. */
export const api = new Api(ingressUrl, adminToken);

export const podOf = async (sessionId: string): Promise<string> => (await get('bs', sessionId)).status.pod.name;

/** Both replicas of the agent service and of the operator are ready, and the pool is full. */
export function whenWhole() {
  return vi.waitUntil(
    async () => {
      const [agents, operators, browsers] = await Promise.all(['agent', 'operator', 'browser'].map(readyPods));
      return agents.length === 2 && operators.length === 2 && browsers.length >= poolSize;
    },
    { timeout: 120_000, interval: 500 },
  );
}

/** Sends Redis one command, from an agent replica, which knows the password and may pass the network policy. */
export async function redis(...command: string[]) {
  const [agent] = await readyPods('agent');
  return inPod(agent, (require, words) => new (require('ioredis'))(process.env.REDIS_URL).call(...words), command);
}
