import { destinationOf, type IpLibrary, isAmong, isLoopback } from './hosts.ts';

export interface AddressPolicy {
  ip: IpLibrary;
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

/** The same for all of this machine's addresses, since a service may listen on them all. */
function machineAt(text: string, { ip, ownAddresses }: AddressPolicy): string {
  const address = destinationOf(ip, text).toString();
  return isLoopback(ip, text) || ownAddresses.some((own) => destinationOf(ip, own).toString() === address)
    ? 'this'
    : address;
}

/** Why that address is closed, if it is. */
export function refusalOf(resolved: string, port: number, policy: AddressPolicy): Refusal | undefined {
  const { ip } = policy;
  const address = destinationOf(ip, resolved);
  if (address.range() === 'linkLocal' || isAmong(ip, address, metadataNetworks)) return 'link-local';

  const machine = machineAt(resolved, policy);
  const isService = policy.closedServices.some(
    (each) => each.port === port && machineAt(each.address, policy) === machine,
  );
  if (isService || (machine === 'this' && policy.closedPorts.includes(port))) return 'own-service';

  const isOpen =
    address.range() === 'unicast' || policy.privateNetworks === 'open' || isAmong(ip, address, policy.allowedNetworks);
  return isOpen ? undefined : 'private';
}
