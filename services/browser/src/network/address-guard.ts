import type { X509Certificate } from 'node:crypto';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, isIP, type Socket } from 'node:net';
import { networkInterfaces } from 'node:os';
import type { PodSettings } from '@watch-and-learn/contracts';
import { within } from '../waiting.ts';
import type { Refusal } from './address-policy.ts';
import { authorityOf, endpointOf, isListed, type Endpoint } from './hosts.ts';
import { OutboundProxy } from './outbound-proxy.ts';
import { domainRefusalOf, routeOf, type Route } from './route.ts';
import { connectMilliseconds, splice } from './sockets.ts';

/** Where Chromium's own services are sent. Not even an outbound proxy hears of it. */
export const nowhere = 'off.invalid';

/** Behind a proxy, a name server may never answer about outside names. */
const proxiedLookupMilliseconds = 2_000;
const rememberedFailures = 200;

const refusals: Record<Refusal, string> = {
  'link-local': 'it is a link-local or cloud metadata address, and those are always closed to pages',
  'own-service': "it is one of Watch and Learn's own services, which are closed to pages",
  private: 'it is a private address, which is closed to pages unless WL_ALLOWED_NETWORKS includes it',
  denied: 'it is closed to pages by WL_DENIED_DOMAINS',
  'not-allowed': 'it is not among WL_ALLOWED_DOMAINS, and only those are open to pages',
};

/** RFC 6761 reserves `localhost` and `invalid`: no name server is asked about them. */
async function resolve(host: string): Promise<string[]> {
  if (/(^|\.)invalid\.?$/.test(host)) return [];
  if (/(^|\.)localhost\.?$/.test(host)) return ['127.0.0.1', '::1'];
  return (await lookup(host, { all: true }).catch(() => [])).map(({ address }) => address);
}

async function connectTo({ host, port }: Endpoint, addresses: string[]): Promise<Socket> {
  const checked = addresses.map((address) => ({ address, family: isIP(address) }));
  const socket = connect({
    host,
    port,
    noDelay: true,
    allowHalfOpen: true,
    autoSelectFamily: true,
    lookup: (_host, _options, answer) => process.nextTick(answer, null, checked),
  });
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(connectMilliseconds) });
    return socket;
  } catch (cause) {
    socket.destroy();
    const why = (cause as NodeJS.ErrnoException).code === 'ECONNREFUSED' ? 'nothing listens there' : 'no answer';
    throw new Error(`could not connect to ${host} on port ${port} (${why})`, { cause });
  }
}

/** Carries one connection of the browser's until it ends. */
type Carrier = (client: Socket) => Promise<void>;

/** Makes the browser's connections for it, to the very addresses that it has checked, or through the outbound proxy. */
export class AddressGuard {
  readonly #settings: PodSettings;
  readonly #ownPort: () => number;
  readonly #proxy: OutboundProxy | undefined;
  readonly #services: Endpoint[];
  readonly #failures = new Map<string, string>();

  constructor(settings: PodSettings, authorities: X509Certificate[], ownPort: () => number) {
    this.#settings = settings;
    this.#ownPort = ownPort;
    this.#proxy = settings.WL_OUTBOUND_PROXY ? new OutboundProxy(settings.WL_OUTBOUND_PROXY, authorities) : undefined;
    this.#services = settings.WL_POD_CLOSED_SERVICES.map((service) => endpointOf(new URL(`http://${service}`)));
    if (this.#proxy) this.#services.push(this.#proxy.endpoint);
  }

  /** Gives nothing if the site is closed or cannot be reached. */
  async open(site: Endpoint): Promise<Carrier | undefined> {
    try {
      const route = await this.#routeTo(site);
      if (route.way === 'closed') throw new Error(refusals[route.refusal]);
      if (route.way === 'unresolved') throw new Error(`the name ${site.host} could not be resolved`);
      if (route.way === 'proxy') return (client) => this.#proxy!.carry(client, site, (why) => this.#note(site, why));
      const socket = await connectTo(site, route.addresses);
      this.#note(site);
      return (client) => splice(client, socket);
    } catch (error) {
      this.#note(site, (error as Error).message);
      return undefined;
    }
  }

  /** Why the last connection for this URL failed. Chromium only knows that its proxy said no, or hung up. */
  failureOf(url: URL, chromiumsError: string): string | undefined {
    const couldBeOurs = /ERR_(SOCKS_|CONNECTION_|EMPTY_RESPONSE|SOCKET_)/.test(chromiumsError);
    return couldBeOurs ? this.#failures.get(authorityOf(endpointOf(url))) : undefined;
  }

  #note(site: Endpoint, failure?: string): void {
    this.#failures.delete(authorityOf(site));
    if (failure) this.#failures.set(authorityOf(site), failure);
    if (this.#failures.size > rememberedFailures) this.#failures.delete(this.#failures.keys().next().value!);
  }

  async #routeTo(site: Endpoint): Promise<Route> {
    if (site.host === nowhere) return { way: 'unresolved' };
    const settings = this.#settings;
    const domains = { allowedDomains: settings.WL_ALLOWED_DOMAINS, deniedDomains: settings.WL_DENIED_DOMAINS };
    const refusal = domainRefusalOf(site.host, domains);
    if (refusal) return { way: 'closed', refusal };

    const services = this.#services.filter(({ port }) => port === site.port);
    const serviceAddresses = (await Promise.all(services.map(({ host }) => resolve(host)))).flat();
    const mayBeProxied = this.#proxy && !isListed(site.host, settings.WL_NO_PROXY);
    const addresses = await (mayBeProxied ? within(proxiedLookupMilliseconds, resolve(site.host)) : resolve(site.host));
    return routeOf(site, addresses ?? [], {
      ...domains,
      privateNetworks: settings.WL_POD_PRIVATE_NETWORKS,
      allowedNetworks: settings.WL_ALLOWED_NETWORKS,
      closedPorts: [this.#ownPort(), ...settings.WL_POD_CLOSED_PORTS],
      closedServices: serviceAddresses.map((address) => ({ address, port: site.port })),
      ownAddresses: Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address)),
      proxy: this.#proxy && { except: settings.WL_NO_PROXY },
    });
  }
}
