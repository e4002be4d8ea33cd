/** The one guard for all that users can point at an address: their browsers' traffic, and their webhooks. */
import type { PodSettings } from '../pod-settings.ts';
import type { Refusal } from './address-policy.ts';
import { type Endpoint, endpointOf, type IpLibrary, isListed } from './hosts.ts';
import { domainRefusalOf, type Route, routeOf } from './route.ts';

/** Behind a proxy, a name server may never answer about outside names. */
const proxiedLookupMilliseconds = 2_000;

export type GuardSettings = Pick<
  PodSettings,
  | 'WL_POD_PRIVATE_NETWORKS'
  | 'WL_POD_CLOSED_PORTS'
  | 'WL_POD_CLOSED_SERVICES'
  | 'WL_ALLOWED_NETWORKS'
  | 'WL_ALLOWED_DOMAINS'
  | 'WL_DENIED_DOMAINS'
  | 'WL_OUTBOUND_PROXY'
  | 'WL_NO_PROXY'
>;

/** What the guard needs of the process that it runs in. */
export interface GuardMachine {
  ip: IpLibrary;
  lookUp(host: string): Promise<{ address: string }[]>;
  interfaces(): Record<string, { address: string }[] | undefined>;
}

export function describeRefusal(refusal: Refusal, closedTo: 'pages' | 'webhooks'): string {
  return {
    'link-local': `it is a link-local or cloud metadata address, and those are always closed to ${closedTo}`,
    'own-service': `it is one of Watch and Learn's own services, which are closed to ${closedTo}`,
    private: `it is a private address, which is closed to ${closedTo} unless WL_ALLOWED_NETWORKS includes it`,
    denied: `it is closed to ${closedTo} by WL_DENIED_DOMAINS`,
    'not-allowed': `it is not among WL_ALLOWED_DOMAINS, and only those are open to ${closedTo}`,
  }[refusal];
}

/** RFC 6761 reserves `localhost` and `invalid`: no name server is asked about them. */
async function resolve(machine: GuardMachine, host: string): Promise<string[]> {
  if (/(^|\.)invalid\.?$/.test(host)) return [];
  if (/(^|\.)localhost\.?$/.test(host)) return ['127.0.0.1', '::1'];
  return (await machine.lookUp(host).catch(() => [])).map(({ address }) => address);
}

function unlessSlow(addresses: Promise<string[]>): Promise<string[]> {
  return new Promise((settle) => {
    const timer = setTimeout(() => settle([]), proxiedLookupMilliseconds);
    void addresses.then(settle).finally(() => clearTimeout(timer));
  });
}

/** A direct route must be taken to its very addresses, without looking the name up again. */
export async function findRoute(site: Endpoint, settings: GuardSettings, machine: GuardMachine): Promise<Route> {
  const { ip } = machine;
  const domains = { ip, allowedDomains: settings.WL_ALLOWED_DOMAINS, deniedDomains: settings.WL_DENIED_DOMAINS };
  const refusal = domainRefusalOf(site.host, domains);
  if (refusal) return { way: 'closed', refusal };

  const proxy = settings.WL_OUTBOUND_PROXY;
  const services = [...settings.WL_POD_CLOSED_SERVICES.map((service) => `http://${service}`), ...(proxy ? [proxy] : [])]
    .map((address) => endpointOf(new URL(address)))
    .filter(({ port }) => port === site.port);
  const serviceAddresses = (await Promise.all(services.map(({ host }) => resolve(machine, host)))).flat();
  const found = resolve(machine, site.host);
  const addresses = await (proxy && !isListed(ip, site.host, settings.WL_NO_PROXY) ? unlessSlow(found) : found);
  return routeOf(site, addresses, {
    ...domains,
    privateNetworks: settings.WL_POD_PRIVATE_NETWORKS,
    allowedNetworks: settings.WL_ALLOWED_NETWORKS,
    closedPorts: settings.WL_POD_CLOSED_PORTS,
    closedServices: serviceAddresses.map((address) => ({ address, port: site.port })),
    ownAddresses: Object.values(machine.interfaces()).flatMap((list = []) => list.map(({ address }) => address)),
    proxy: proxy ? { except: settings.WL_NO_PROXY } : undefined,
  });
}
