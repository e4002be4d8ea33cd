import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { refusalOf, type AddressPolicy, type Refusal } from './address-policy.ts';

const connectMilliseconds = 20_000;
const rememberedFailures = 200;

const refusals: Record<Refusal, string> = {
  'link-local': 'it is a link-local or cloud metadata address, and those are always closed to pages',
  'own-service': "it is one of Watch and Learn's own services, which are closed to pages",
  private: 'it is a private address, which is closed to pages unless WL_ALLOWED_NETWORKS includes it',
};

/** RFC 6761 reserves `localhost` and `invalid`: no name server is asked about them. */
async function resolve(host: string): Promise<LookupAddress[]> {
  if (/(^|\.)invalid\.?$/.test(host)) return [];
  if (/(^|\.)localhost\.?$/.test(host)) {
    return [
      { address: '127.0.0.1', family: 4 },
      { address: '::1', family: 6 },
    ];
  }
  return lookup(host, { all: true }).catch(() => []);
}

/** Makes the browser's connections for it, to the very addresses that it has checked. */
export class AddressGuard {
  readonly #policy: () => AddressPolicy;
  readonly #failures = new Map<string, string>();

  constructor(policy: () => AddressPolicy) {
    this.#policy = policy;
  }

  async connect(host: string, port: number): Promise<Socket> {
    const key = `${host} ${port}`;
    try {
      const socket = await this.#connect(host, port);
      this.#failures.delete(key);
      return socket;
    } catch (error) {
      this.#failures.delete(key);
      this.#failures.set(key, (error as Error).message);
      if (this.#failures.size > rememberedFailures) this.#failures.delete(this.#failures.keys().next().value!);
      throw error;
    }
  }

  /** Why the last connection for this URL failed. Chromium only knows that its proxy said no. */
  failureOf(url: URL): string | undefined {
    const port = url.port || (url.protocol === 'https:' ? 443 : 80);
    return this.#failures.get(`${url.hostname.replace(/^\[|\]$/g, '')} ${port}`);
  }

  async #connect(host: string, port: number): Promise<Socket> {
    const addresses = await resolve(host);
    if (addresses.length === 0) throw new Error(`the name ${host} could not be resolved`);
    const policy = this.#policy();
    const verdicts = addresses.map(({ address }) => refusalOf(address, port, policy));
    const open = addresses.filter((_, index) => !verdicts[index]);
    if (open.length === 0) throw new Error(refusals[verdicts[0]!]);

    const socket = connect({
      host,
      port,
      noDelay: true,
      allowHalfOpen: true,
      autoSelectFamily: true,
      lookup: (_host, _options, answer) => process.nextTick(answer, null, open),
    });
    try {
      await once(socket, 'connect', { signal: AbortSignal.timeout(connectMilliseconds) });
      return socket;
    } catch (error) {
      socket.destroy();
      const refused = (error as NodeJS.ErrnoException).code === 'ECONNREFUSED';
      throw new Error(
        `could not connect to ${host} on port ${port} (${refused ? 'nothing listens there' : 'no answer'})`,
        { cause: error },
      );
    }
  }
}
