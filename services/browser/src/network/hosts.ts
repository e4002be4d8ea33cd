import { isIPv6 } from 'node:net';
import ipaddr from 'ipaddr.js';
import { destinationOf, isAmong } from './address-policy.ts';

export interface Endpoint {
  /** A name, or an address without brackets. */
  host: string;
  port: number;
}

export function endpointOf(url: URL): Endpoint {
  const port = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
  return { host: url.hostname.replace(/^\[|\]$/g, ''), port };
}

export function authorityOf({ host, port }: Endpoint): string {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/** One spelling for each host: lower case, Punycode, no final dot, and an address in its usual form. */
function spellingOf(text: string): string {
  const host = endpointOf(new URL(`http://${isIPv6(text) ? `[${text}]` : text}`)).host.replace(/\.+$/, '');
  return ipaddr.isValid(host) ? destinationOf(host).toString() : host;
}

/** A domain in the list stands for its subdomains too. An address or a CIDR stands for no name. */
export function isListed(host: string, list: string[]): boolean {
  const spelling = spellingOf(host);
  return list.some((entry) => {
    if (entry.includes('/')) return ipaddr.isValid(spelling) && isAmong(destinationOf(spelling), [entry]);
    const listed = spellingOf(entry.replace(/^\*?\./, ''));
    return spelling === listed || spelling.endsWith(`.${listed}`);
  });
}
