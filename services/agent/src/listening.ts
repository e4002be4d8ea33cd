import { type AddressInfo, isIPv6 } from 'node:net';
import type { Settings } from '@watch-and-learn/contracts';

/** Only while nobody else can reach the product may its browsers reach the networks around it. */
export function privateNetworksOpen(
  settings: Pick<Settings, 'WL_PUBLIC_URL'>,
  { address }: Pick<AddressInfo, 'address'>,
): boolean {
  return !settings.WL_PUBLIC_URL && (address === '::1' || address.startsWith('127.'));
}

/** How a program on this machine reaches the service. */
export function localUrl({ address, port }: Pick<AddressInfo, 'address' | 'port'>): string {
  const host = address === '0.0.0.0' || address === '::' ? '127.0.0.1' : address;
  return `http://${isIPv6(host) ? `[${host}]` : host}:${port}`;
}
