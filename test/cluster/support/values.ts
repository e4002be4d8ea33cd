import type { V1Secret } from '@kubernetes/client-node';
import { image } from './environment.ts';
import { helm, list } from './kubectl.ts';

export const chart = 'charts/watch-and-learn';
export const release = 'wl';
export const adminEmail = 'admin@example.com';
export const poolSize = 2;

/** Installs or upgrades the release and waits for it. A new `version` replaces its pods, as new images would. */
export function install(hostAddress: string, version = 'first') {
  const podAnnotations = { 'watchandlearn.dev/test-version': version };
  return helm(['upgrade', '--install', release, chart, '--wait', '--timeout=4m'], {
    images: Object.fromEntries(['agent', 'browser', 'operator', 'web'].map((name) => [name, image(name)])),
    ingress: { enabled: true },
    settings: { WL_WARM_BROWSERS: poolSize, WL_ADMIN_EMAIL: adminEmail },
    agent: { replicas: 2, podAnnotations },
    operator: { replicas: 2, podAnnotations },
    web: { replicas: 1 },
    // Fourteen browsers must fit on two cores.
    browser: { allowedNetworks: [`${hostAddress}/32`], resources: { requests: { cpu: '10m' } }, podAnnotations },
  });
}

export async function readAdminToken() {
  return atob((await list<V1Secret>('secrets')).map(({ data }) => data?.WL_ADMIN_TOKEN).find(Boolean)!);
}
