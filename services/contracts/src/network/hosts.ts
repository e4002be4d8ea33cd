interface IpAddress {
  kind(): string;
  range(): string;
  /** Takes what `parseCIDR` gives. */
  match(network: unknown): boolean;
  toByteArray(): number[];
  toString(): string;
}

/** The part of ipaddr.js that the rules need. Whoever applies them hands it in, since contracts import only zod. */
export interface IpLibrary {
  isValid(text: string): boolean;
  parse(text: string): IpAddress;
  process(text: string): IpAddress;
  parseCIDR(text: string): [IpAddress, number];
  fromByteArray(bytes: number[]): IpAddress;
}

export interface Endpoint {
  /** A name, or an address without brackets. */
  host: string;
  port: number;
}

export function endpointOf(url: URL): Endpoint {
  const port = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
  return { host: url.hostname.replace(/^\[|\]$/g, ''), port };
}

function bracketed(host: string): string {
  return host.includes(':') && !host.startsWith('[') ? `[${host}]` : host;
}

export function authorityOf({ host, port }: Endpoint): string {
  return `${bracketed(host)}:${port}`;
}

/** The address that a connection would really reach. */
export function destinationOf(ip: IpLibrary, text: string): IpAddress {
  const address = ip.process(text);
  if (address.range() === 'rfc6052') return ip.fromByteArray(address.toByteArray().slice(12));
  if (address.range() === 'unspecified') return ip.parse(address.kind() === 'ipv4' ? '127.0.0.1' : '::1');
  return address;
}

export function isAmong(ip: IpLibrary, address: IpAddress, networks: string[]): boolean {
  return networks
    .map((network) => ip.parseCIDR(network))
    .some((network) => network[0].kind() === address.kind() && address.match(network));
}

export function isLoopback(ip: IpLibrary, address: string): boolean {
  return destinationOf(ip, address).range() === 'loopback';
}

/** One spelling for each host: lower case, Punycode, no final dot, and an address in its usual form. */
function spellingOf(ip: IpLibrary, text: string): string {
  const host = endpointOf(new URL(`http://${bracketed(text)}`)).host.replace(/\.+$/, '');
  return ip.isValid(host) ? destinationOf(ip, host).toString() : host;
}

/** A domain in the list stands for its subdomains too. An address or a CIDR stands for no name. */
export function isListed(ip: IpLibrary, host: string, list: string[]): boolean {
  const spelling = spellingOf(ip, host);
  return list.some((entry) => {
    if (entry.includes('/')) return ip.isValid(spelling) && isAmong(ip, destinationOf(ip, spelling), [entry]);
    const listed = spellingOf(ip, entry.replace(/^\*?\./, ''));
    return spelling === listed || spelling.endsWith(`.${listed}`);
  });
}
