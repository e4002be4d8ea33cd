import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

export interface AddressPolicy {
  privateNetworks: 'open' | 'closed';
  /** CIDRs. */
  allowedNetworks: string[];
  /** Closed on this machine's addresses. */
  closedPorts: number[];
  /** The platform's services, here or elsewhere. */
  closedServices: { address: string; port: number }[];
  /** This machine's addresses, besides loopback. */
  ownAddresses: string[];
}

export type Refusal = 'link-local' | 'own-service' | 'private' | 'denied' | 'not-allowed';

/** Where clouds serve credentials outside the link-local ranges. */
const metadataNetworks = [
  'fd00:ec2::/32',
  'fd20:ce::254/128',
  '100.100.100.200/32',
  '168.63.129.16/32',
  '192.0.0.192/32',
];

/** The address that a connection would really reach. */
export function destinationOf(text: string): Address {
  const address = ipaddr.process(text);
  if (address.range() === 'rfc6052') return ipaddr.fromByteArray(address.toByteArray().slice(12));
  if (address.range() === 'unspecified') return ipaddr.parse(address.kind() === 'ipv4' ? '127.0.0.1' : '::1');
  return address;
}

export function isAmong(address: Address, networks: string[]): boolean {
  return networks
    .map((network) => ipaddr.parseCIDR(network))
    .some((network) => network[0].kind() === address.kind() && address.match(network));
}

export function isLoopback(address: string): boolean {
  return destinationOf(address).range() === 'loopback';
}

/** The same for all of this machine's addresses, since a service may listen on them all. */
function machineAt(text: string, { ownAddresses }: AddressPolicy): string {
  const address = destinationOf(text).toString();
  return isLoopback(text) || ownAddresses.some((own) => destinationOf(own).toString() === address) ? 'this' : address;
}

/** Why a page may not connect there, if it may not. */
export function refusalOf(resolved: string, port: number, policy: AddressPolicy): Refusal | undefined {
  const address = destinationOf(resolved);
  if (address.range() === 'linkLocal' || isAmong(address, metadataNetworks)) return 'link-local';

  const machine = machineAt(resolved, policy);
  const isService = policy.closedServices.some(
    (each) => each.port === port && machineAt(each.address, policy) === machine,
  );
  if (isService || (machine === 'this' && policy.closedPorts.includes(port))) return 'own-service';

  const isOpen =
    address.range() === 'unicast' || policy.privateNetworks === 'open' || isAmong(address, policy.allowedNetworks);
  return isOpen ? undefined : 'private';
}
