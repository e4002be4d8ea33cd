import type { AddressInfo } from 'node:net';
import type { GuardSettings, Settings } from '@watch-and-learn/contracts';
import { privateNetworksOpen } from '../listening.ts';

/** Not a URL's host: MongoDB's address may name several. */
function hostsIn(address: string | undefined, usualPort: number): string[] {
  const hosts = /^\w+:\/\/(?:[^/?]*@)?([^/?]+)/.exec(address ?? '')?.[1]?.split(',') ?? [];
  return hosts
    .map((host) => (/:\d+$/.test(host) ? host : `${host}:${usualPort}`))
    .filter((host) => URL.canParse(`http://${host}`));
}

/** Where the store and the bus listen, as `HOST:PORT`, without their passwords. */
export function serviceAddresses({ MONGODB_URI, REDIS_URL }: Pick<Settings, 'MONGODB_URI' | 'REDIS_URL'>): string[] {
  return [...hostsIn(MONGODB_URI, 27017), ...hostsIn(REDIS_URL, 6379)];
}

/** What a guard on this machine must know of the service that listens at `address`. */
export function ownNetwork(
  settings: Settings,
  address: AddressInfo,
): Pick<GuardSettings, `WL_POD_${string}` & keyof GuardSettings> {
  return {
    WL_POD_PRIVATE_NETWORKS: privateNetworksOpen(settings, address) ? 'open' : 'closed',
    WL_POD_CLOSED_PORTS: settings.WL_METRICS_PORT ? [address.port, settings.WL_METRICS_PORT] : [address.port],
    WL_POD_CLOSED_SERVICES: [...serviceAddresses(settings), ...settings.WL_CLOSED_SERVICES],
  };
}
