import { pino } from 'pino';
import { describe } from 'vitest';
import { openKubernetesHost } from '../../services/agent/src/browsers/kubernetes-host.ts';
import { testBrowserHost } from '../support/host-suite.ts';
import { namespace } from './support/environment.ts';
import { inPod } from './support/inside.ts';
import { kubectl, readyPods } from './support/kubectl.ts';
import { podOf } from './support/release.ts';

// Its tests mostly wait.
describe.concurrent('Kubernetes as the host', () => {
  testBrowserHost(async () => {
    const host = await openKubernetesHost(namespace, pino({ level: 'error' }));
    return {
      host,
      async getJson(url) {
        const [agent] = await readyPods('agent');
        return inPod(agent, async (_require, address) => (await fetch(address)).json(), url);
      },
      killBrowser: async ({ name }) => kubectl('delete', 'pod', await podOf(name), '--wait=false'),
      createWithIdleLimit: (name, spec, idleSeconds) => host.create(name, Object.assign({ idleSeconds }, spec)),
    };
  });
});
