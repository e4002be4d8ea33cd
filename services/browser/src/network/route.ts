import { isLoopback, refusalOf, type AddressPolicy, type Refusal } from './address-policy.ts';
import { isListed, type Endpoint } from './hosts.ts';

export interface DomainPolicy {
  /** Empty allows all. */
  allowedDomains: string[];
  deniedDomains: string[];
}

export interface RoutePolicy extends AddressPolicy, DomainPolicy {
  /** Absent with no outbound proxy. */
  proxy?: { except: string[] };
}

export type Route =
  | { way: 'direct'; addresses: string[] }
  | { way: 'proxy' }
  | { way: 'unresolved' }
  | { way: 'closed'; refusal: Refusal };

/** Asked before the name is resolved, since a look-up alone can carry data out. */
export function domainRefusalOf(host: string, { allowedDomains, deniedDomains }: DomainPolicy): Refusal | undefined {
  if (isListed(host, deniedDomains)) return 'denied';
  return allowedDomains.length === 0 || isListed(host, allowedDomains) ? undefined : 'not-allowed';
}

/** How to reach a host that resolved to these addresses, which may be none. */
export function routeOf({ host, port }: Endpoint, addresses: string[], policy: RoutePolicy): Route {
  const refusals = addresses.map((address) =>
    isListed(address, policy.deniedDomains) ? 'denied' : refusalOf(address, port, policy),
  );
  const refusal = refusals.find(Boolean);
  const { proxy } = policy;
  // At the proxy, loopback would mean the proxy's own machine.
  if (proxy && !addresses.some(isLoopback) && ![host, ...addresses].some((each) => isListed(each, proxy.except))) {
    // The proxy may pick any of the addresses, and may know a name that this machine does not.
    return refusal ? { way: 'closed', refusal } : { way: 'proxy' };
  }
  const open = addresses.filter((_, index) => !refusals[index]);
  if (open.length > 0) return { way: 'direct', addresses: open };
  return refusal ? { way: 'closed', refusal } : { way: 'unresolved' };
}
