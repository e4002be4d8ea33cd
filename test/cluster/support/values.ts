import { image } from './environment.ts';
import { helm } from './kubectl.ts';

export const release = 'wl';
export const adminEmail = 'admin@example.com';
export const poolSize = 2;

/** Installs or upgrades the release, with two of each replica, and waits for it. */
export function install(hostAddress: string, changes: string[] = []) {
  const values = {
    images: Object.fromEntries(['agent', 'browser', 'operator', 'web'].map((name) => [name, image(name)])),
    ingress: { enabled: true },
  };
  const sets = changes.map((change) => `--set-string=${change}`);
  return helm(['upgrade', '--install', release, 'charts/watch-and-learn', '--wait', '--timeout=4m', ...sets], values);
}
