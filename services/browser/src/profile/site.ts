import { getDomain } from 'tldts';

/** The registrable domain of a host, or the host itself if it has none. */
export function siteOf(host: string): string {
  return getDomain(host, { allowPrivateDomains: true }) ?? host;
}
