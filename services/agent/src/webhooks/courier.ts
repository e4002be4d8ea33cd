import { lookup } from 'node:dns/promises';
import { readFile } from 'node:fs/promises';
import { type AddressInfo, isIP } from 'node:net';
import { networkInterfaces } from 'node:os';
import { unescape } from 'node:querystring';
import { rootCertificates } from 'node:tls';
import {
  describeRefusal,
  endpointOf,
  findRoute,
  type GuardMachine,
  ProblemError,
  type Route,
  type Settings,
} from '@watch-and-learn/contracts';
import ip from 'ipaddr.js';
import type { Dispatcher } from 'undici';
import { ownNetwork } from '../platforms/service-addresses.ts';

const attemptSeconds = 15;

const thisMachine: GuardMachine = { ip, lookUp: (host) => lookup(host, { all: true }), interfaces: networkInterfaces };

type OpenRoute = Extract<Route, { way: 'direct' | 'proxy' }>;

/** Posts to addresses that users chose, through the guard that their browsers' traffic passes. */
export class Courier {
  readonly #settings: Settings;
  readonly #machine: GuardMachine;
  readonly #listening = Promise.withResolvers<AddressInfo>();

  constructor(settings: Settings, machine = thisMachine) {
    this.#settings = settings;
    this.#machine = machine;
  }

  /** What is closed depends on this, so nothing is judged before. */
  listeningAt(address: AddressInfo): void {
    this.#listening.resolve(address);
  }

  async routeTo(url: URL): Promise<OpenRoute> {
    const settings = { ...this.#settings, ...ownNetwork(this.#settings, await this.#listening.promise) };
    const route = await findRoute(endpointOf(url), settings, this.#machine);
    if (route.way === 'direct' || route.way === 'proxy') return route;
    const why = route.way === 'closed' ? describeRefusal(route.refusal, 'webhooks') : 'the name could not be resolved';
    throw new ProblemError('address_refused', `Nothing can be sent to ${url.host}: ${why}.`);
  }

  /** Gives the status of the reply. Its body is never read, and a redirect is not followed. */
  async post(url: URL, headers: Record<string, string>, body: string, stopping: AbortSignal): Promise<number> {
    const timeout = AbortSignal.timeout(attemptSeconds * 1000);
    const dispatcher = await this.#dispatcher(await this.routeTo(url));
    const signal = AbortSignal.any([timeout, stopping]);
    // A request's own signal is not heeded while it is still connecting.
    const abandon = (): void => void dispatcher.destroy();
    signal.addEventListener('abort', abandon);
    try {
      const path = url.pathname + url.search;
      const reply = await dispatcher.request({ origin: url.origin, path, method: 'POST', headers, body, signal });
      reply.body.on('error', () => undefined).destroy();
      return reply.statusCode;
    } catch (cause) {
      if (timeout.aborted) throw new Error(`No answer came within ${attemptSeconds} seconds.`, { cause });
      if (stopping.aborted) throw new Error('Watch and Learn was stopped before an answer came.', { cause });
      // The message may repeat the proxy's address.
      const { code = 'unknown' } = cause as NodeJS.ErrnoException;
      throw new Error(`The connection failed (${code}).`, { cause });
    } finally {
      signal.removeEventListener('abort', abandon);
      await dispatcher.destroy();
    }
  }

  async #dispatcher(route: OpenRoute): Promise<Dispatcher> {
    const { Agent, ProxyAgent } = await import('undici');
    const { WL_EXTRA_CA_FILE, WL_OUTBOUND_PROXY = '' } = this.#settings;
    const tls = WL_EXTRA_CA_FILE ? { ca: [...rootCertificates, await readFile(WL_EXTRA_CA_FILE, 'utf8')] } : {};
    if (route.way === 'proxy') {
      const { origin, username, password } = new URL(WL_OUTBOUND_PROXY);
      const token = username
        ? `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString('base64')}`
        : undefined;
      // Most proxies tunnel only to port 443.
      return new ProxyAgent({ uri: origin, token, proxyTunnel: false, proxyTls: tls, requestTls: tls });
    }
    const checked = route.addresses.map((address) => ({ address, family: isIP(address) }));
    return new Agent({
      connect: {
        ...tls,
        autoSelectFamily: true,
        lookup: (_host, _options, answer) => process.nextTick(answer, null, checked),
      },
    });
  }
}
