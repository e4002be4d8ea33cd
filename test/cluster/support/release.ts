import { inject, onTestFinished, vi } from 'vitest';
import { Api } from '../../support/product.ts';
import { type Route, startSite } from '../../support/site.ts';
import { openUi } from '../../support/ui.ts';
import { ingressUrl } from './environment.ts';
import { get, isReady, list } from './kubectl.ts';
import { poolSize } from './values.ts';

export const { hostAddress } = inject('cluster');
const { adminToken } = inject('cluster');

/** The first administrator, through the ingress. */
export const api = new Api(ingressUrl, adminToken);

export const podOf = async (sessionId: string): Promise<string> => (await get('bs', sessionId)).status.pod.name;

/** Both replicas of the agent service and of the operator are ready, and the pool is full. */
export function whenWhole() {
  return vi.waitUntil(
    async () => {
      // One call, since each takes CPU from the pods that it waits for.
      const ready = (await list('pods')).filter(isReady);
      const count = (component: string) =>
        ready.filter(({ metadata }) => metadata.labels?.['app.kubernetes.io/component'] === component).length;
      return count('agent') === 2 && count('operator') === 2 && count('browser') >= poolSize;
    },
    { timeout: 120_000, interval: 500 },
  );
}

/** A site that browser pods can reach, until the test ends. */
export async function serve(routes: Record<string, Route>) {
  const site = await startSite(routes, hostAddress);
  onTestFinished(site.stop);
  return site;
}

/** The UI through the ingress, as the first administrator, until the test ends. */
export async function signIn() {
  const ui = await openUi();
  onTestFinished(ui.stop);
  // A session may have to wait for a new pod.
  ui.page.setDefaultTimeout(60_000);
  await ui.page.goto(ingressUrl);
  await ui.button('Use an access token').click();
  await ui.page.getByLabel('Access token').fill(adminToken);
  await ui.page.getByLabel('Access token').press('Enter');
  await ui.button('Open a browser').waitFor();
  return ui;
}
