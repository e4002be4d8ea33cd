import { refusalOf, type AddressPolicy, type Refusal } from './address-policy.ts';
import { type Endpoint, type IpLibrary, isListed, isLoopback } from './hosts.ts';

interface DomainPolicy {
  ip: IpLibrary;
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
export function domainRefusalOf(
  host: string,
  { ip, allowedDomains, deniedDomains }: DomainPolicy,
): Refusal | undefined {
  if (isListed(ip, host, deniedDomains)) return 'denied';
  return allowedDomains.length === 0 || isListed(ip, host, allowedDomains) ? undefined : 'not-allowed';
}

/** How to reach a host that resolved to these addresses, which may be none. */
export function routeOf({ host, port }: Endpoint, addresses: string[], policy: RoutePolicy): Route {
  const { ip, proxy } = policy;
  const refusals = addresses.map((address) =>
    isListed(ip, address, policy.deniedDomains) ? 'denied' : refusalOf(address, port, policy),
  );
  const refusal = refusals.find(Boolean);
  // At the proxy, loopback would mean the proxy's own machine.
  if (
    proxy &&
    !addresses.some((address) => isLoopback(ip, address)) &&
    ![host, ...addresses].some((each) => isListed(ip, each, proxy.except))
  ) {
    // The proxy may pick any of the addresses, and may know a name that this machine does not.
    return refusal ? { way: 'closed', refusal } : { way: 'proxy' };
  }
  const open = addresses.filter((_, index) => !refusals[index]);
  if (open.length > 0) return { way: 'direct', addresses: open };
  return refusal ? { way: 'closed', refusal } : { way: 'unresolved' };
}
