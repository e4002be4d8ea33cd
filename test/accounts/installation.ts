import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { parseSettings, Settings, type StoredSession } from '@watch-and-learn/contracts';
import { pino } from 'pino';
import { WebSocket } from 'ws';
import { createServer } from '../../services/agent/src/api/server.ts';
import { Background } from '../../services/agent/src/background.ts';
import { LocalHost } from '../../services/agent/src/browsers/local-host.ts';
import type { Bus } from '../../services/agent/src/bus/bus.ts';
import { MemoryBus } from '../../services/agent/src/bus/memory-bus.ts';
import { Keyring } from '../../services/agent/src/secrets/keyring.ts';
import { createServices } from '../../services/agent/src/services.ts';
import type { Store } from '../../services/agent/src/store/store.ts';
import { adminToken, Api } from '../support/product.ts';

export const password = 'correct horse battery';

let visitors = 0;

/** Someone at an address of their own, behind the proxy, whose browser keeps cookies. */
export class Visitor extends Api {
  readonly cookies = new Map<string, string>();

  constructor(url: string, address = `2001:db8:${++visitors}::1`) {
    super(url, '');
    delete this.headers.authorization;
    this.headers['x-forwarded-for'] = address;
  }

  override async fetch(...request: Parameters<Api['fetch']>) {
    return this.#keepCookies(await super.fetch(...request));
  }

  /** Without following where it leads. */
  async open(address: string, init: RequestInit = {}) {
    const response = await fetch(new URL(address, this.url), { headers: this.headers, redirect: 'manual', ...init });
    return this.#keepCookies(response);
  }

  signIn(email: string, typed = password) {
    return this.fetch('POST', '/sign-in/password', { email, password: typed });
  }

  #keepCookies(response: Response) {
    for (const line of response.headers.getSetCookie()) {
      const [name, value] = line.split(';')[0]!.split(/=(.*)/);
      if (value) this.cookies.set(name!, value);
      else this.cookies.delete(name!);
    }
    this.headers.cookie = [...this.cookies].map((pair) => pair.join('=')).join('; ');
    return response;
  }
}

export const tokenOf = (link: string) => new URL(link).searchParams.get('token')!;

export const statusOfMe = async (api: Api) => (await api.fetch('GET', '/me')).status;

/** 101 if it opened. `closed` gives the close code. */
export async function trySocket(url: string, headers: Record<string, string>, origin?: string) {
  const socket = new WebSocket(url.replace(/^http/, 'ws'), { headers, origin });
  const closed = new Promise<number>((resolve) => socket.once('close', resolve));
  const status = await once(socket, 'open').then(
    () => 101,
    (error) => Number(/response: (\d+)/.exec(error.message)?.[1]),
  );
  return { socket, status, closed };
}

export type OpenStore = () => Promise<Store>;

export type Installation = Awaited<ReturnType<typeof startInstallation>>;

/** The real services and server in this process, where a test can add replicas and reach the store. */
export async function startInstallation(store: Store, given: Record<string, string> = {}) {
  const log = pino({ level: 'silent' });
  const { privateKey, publicKey } = generateKeyPairSync('ed25519');
  const browser = {
    entry: fileURLToPath(new URL('../../services/browser/dist/main.js', import.meta.url)),
    settings: {
      WL_POD_PUBLIC_KEY: publicKey.export({ type: 'spki', format: 'der' }).toString('base64'),
      WL_POD_PRIVATE_NETWORKS: 'open',
      WL_CHROMIUM_PATH: process.env.WL_CHROMIUM_PATH,
    },
  };
  const settingsWith = (more = {}) =>
    parseSettings(Settings, { WL_WARM_BROWSERS: '0', WL_TRUST_PROXY: '1', ...given, ...more });
  const host = new LocalHost(() => browser, settingsWith(), log);
  const keyring = new Keyring(['k'.repeat(32)]);
  const platform = { store, host, signingKey: privateKey, keyring, secret: 's'.repeat(32), adminToken };
  const background = new Background(log);
  const sharedBus = new MemoryBus();
  const closers: (() => Promise<unknown>)[] = [];

  async function addReplica(more: Record<string, string> = {}, bus: Bus = sharedBus) {
    const services = await createServices(settingsWith(more), { ...platform, bus }, background, log);
    const web = { folder: fileURLToPath(new URL('../../web/out', import.meta.url)) };
    const server = await createServer(services, web, new AbortController().signal, log);
    closers.push(() => server.close());
    return { services, url: await server.listen({ host: '127.0.0.1', port: 0 }) };
  }

  const { services, url } = await addReplica();
  const admin = new Api(url, adminToken);

  return {
    url,
    store,
    host,
    services,
    admin,
    addReplica,
    visitor: (address?: string) => new Visitor(url, address),

    async addUser(name = 'user') {
      const email = `${name}-${randomUUID().slice(0, 8)}@example.com`;
      const { id } = await admin.call<{ id: string }>('POST', '/users', { email });
      const { id: tokenId, token } = await admin.call('POST', `/users/${id}/tokens`);
      return { id, email, tokenId: tokenId as string, token: token as string, api: new Api(url, token) };
    },

    /** By a reset link, which also signs in. */
    async setPassword(userId: string) {
      const { url: link } = await admin.call('POST', `/users/${userId}/password-reset`);
      await new Visitor(url).call('POST', '/password-links/use', { token: tokenOf(link), password });
    },

    /** The record of a session whose browser has yet to come, which is all that its sockets need to stay open. */
    async addSession(ownerId: string, fields: Partial<StoredSession> = {}) {
      const name = `s-${randomUUID()}`;
      const session: StoredSession = {
        id: `${Date.now()}-${randomUUID()}`,
        name,
        ownerId,
        status: 'starting',
        controller: 'agent',
        podSeq: 0,
        closed: false,
        createdAt: new Date().toISOString(),
        ...fields,
      };
      await store.sessions.insert(session);
      return session;
    },

    /** A routine with one picture. In `wording`, `{name}` is its parameter. */
    addRoutine(ownerId: string, wording: string, site = 'https://wiki.example.com/') {
      const parts = wording.split(/(\{name\})/).filter(Boolean);
      const lesson = {
        description: wording.replace('{name}', 'Ada'),
        wordings: [parts.map((part) => (part === '{name}' ? { parameter: 'name' } : part))],
        parameters: [{ name: 'name', label: 'Name', secret: false, required: true, example: 'Ada' }],
        steps: [{ id: 'open', action: { type: 'navigate' as const, url: site }, effects: [], summary: `Open ${site}` }],
      };
      return services.library.add(ownerId, lesson, [], new Map([['open', btoa('a picture')]]));
    },

    async stop() {
      await Promise.all(closers.map((close) => close()));
      await Promise.all([host.close(), background.stop()]);
      await store.close();
    },
  };
}
