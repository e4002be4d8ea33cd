import type { X509Certificate } from 'node:crypto';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, isIP, type Socket } from 'node:net';
import { networkInterfaces } from 'node:os';
import {
  authorityOf,
  describeRefusal,
  type Endpoint,
  endpointOf,
  findRoute,
  type GuardMachine,
  type PodSettings,
  type Route,
} from '@watch-and-learn/contracts';
import ip from 'ipaddr.js';
import { OutboundProxy } from './outbound-proxy.ts';
import { connectMilliseconds, splice } from './sockets.ts';

/** Where Chromium's own services are sent. Not even an outbound proxy hears of it. */
export const nowhere = 'off.invalid';

const rememberedFailures = 200;

const machine: GuardMachine = { ip, lookUp: (host) => lookup(host, { all: true }), interfaces: networkInterfaces };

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
  readonly #failures = new Map<string, string>();

  constructor(settings: PodSettings, authorities: X509Certificate[], ownPort: () => number) {
    this.#settings = settings;
    this.#ownPort = ownPort;
    this.#proxy = settings.WL_OUTBOUND_PROXY ? new OutboundProxy(settings.WL_OUTBOUND_PROXY, authorities) : undefined;
  }

  /** Gives nothing if the site is closed or cannot be reached. */
  async open(site: Endpoint): Promise<Carrier | undefined> {
    try {
      const route = await this.#routeTo(site);
      if (route.way === 'closed') throw new Error(describeRefusal(route.refusal, 'pages'));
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
    const WL_POD_CLOSED_PORTS = [this.#ownPort(), ...this.#settings.WL_POD_CLOSED_PORTS];
    return findRoute(site, { ...this.#settings, WL_POD_CLOSED_PORTS }, machine);
  }
}
