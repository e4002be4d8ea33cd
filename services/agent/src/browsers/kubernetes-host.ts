import { setTimeout as sleep } from 'node:timers/promises';
import type * as Kubernetes from '@kubernetes/client-node';
import {
  type BrowserSession,
  browserSessionApi,
  browserSessionKind,
  inUseUntilAnnotation,
  ProblemError,
} from '@watch-and-learn/contracts';
import type { Logger } from 'pino';
import { hostedSession, nextInUseUntil } from './browser-session.ts';
import { type BrowserHost, deleted, type HostedId, type HostedSession, type SessionSpec } from './host.ts';
import { KubernetesConnection } from './kubernetes-connection.ts';

const rewatchMilliseconds = 2000;
const [notFound, conflict] = [404, 409];

/** The client expects dates where a custom resource has their text. */
type Resource = BrowserSession & Kubernetes.KubernetesObject;

function hasStatus(error: unknown, ...codes: number[]): boolean {
  return codes.includes((error as Kubernetes.ApiException<unknown>).code);
}

function refusal(cause: unknown): ProblemError {
  const said = /"message":"((?:[^"\\]|\\.)*)"/.exec(String((cause as Kubernetes.ApiException<unknown>).body))?.[1];
  const message = said ? (JSON.parse(`"${said}"`) as string) : undefined;
  if (message?.includes('exceeded quota')) return new ProblemError('too_many_sessions', `Kubernetes: ${message}.`);
  const detail = message
    ? `Kubernetes refused the session: ${message}.`
    : 'Kubernetes does not answer. Try again soon.';
  return new ProblemError('unavailable', detail, { cause });
}

/** Asks the operator for each browser, through a BrowserSession. */
class KubernetesHost implements BrowserHost {
  readonly whenGone = deleted;
  readonly lossNoticeMilliseconds = 15_000;
  readonly #client: typeof Kubernetes;
  readonly #connection: KubernetesConnection;
  readonly #where: typeof browserSessionApi & { namespace: string };
  readonly #informer: Kubernetes.Informer<Resource> & Kubernetes.ObjectCache<Resource>;
  readonly #log: Logger;
  readonly #listeners: ((session: HostedSession) => void)[] = [];
  /** By UID, so that a burst of use costs one write. */
  readonly #marking = new Set<string>();
  readonly #listed = Promise.withResolvers<void>();
  #closed = false;

  constructor(client: typeof Kubernetes, namespace: string, log: Logger) {
    const config = new client.KubeConfig();
    config.loadFromDefault();
    this.#client = client;
    const { group, version, plural } = browserSessionApi;
    this.#connection = new KubernetesConnection(client, config);
    this.#where = { ...browserSessionApi, namespace };
    this.#log = log;
    this.#informer = client.makeInformer(
      config,
      `/apis/${group}/${version}/namespaces/${namespace}/${plural}`,
      async () => {
        const list = await this.#connection.send<Kubernetes.KubernetesListObject<Resource>>((api) =>
          api.listNamespacedCustomObject(this.#where),
        );
        this.#listed.resolve();
        return list;
      },
    );
    this.#informer.on('add', (resource) => this.#report(hostedSession(resource)));
    this.#informer.on('update', (resource) => this.#report(hostedSession(resource)));
    this.#informer.on('delete', (resource) => this.#report(hostedSession(resource, true)));
    this.#informer.on('error', (err: unknown) => void this.#watchAgain(err));
  }

  async start(): Promise<void> {
    await Promise.all([this.#informer.start(), this.#listed.promise]);
  }

  async create(name: string, spec: SessionSpec): Promise<HostedSession> {
    const { group, version } = browserSessionApi;
    const body = { apiVersion: `${group}/${version}`, kind: browserSessionKind, metadata: { name }, spec };
    try {
      const created = await this.#connection.send<BrowserSession>((api) =>
        api.createNamespacedCustomObject({ ...this.#where, body }),
      );
      return hostedSession(created);
    } catch (error) {
      throw refusal(error);
    }
  }

  async get(id: HostedId): Promise<HostedSession | undefined> {
    const cached = this.#cached(id);
    const known = cached && hostedSession(cached);
    // Another replica may already have seen it ready.
    if (known && known.status !== 'starting') return known;
    try {
      const reply = await this.#connection.send<BrowserSession>((api) =>
        api.getNamespacedCustomObject({ ...this.#where, name: id.name }),
      );
      const session = hostedSession(reply);
      return session.uid === id.uid ? session : undefined;
    } catch (error) {
      if (hasStatus(error, notFound)) return undefined;
      throw refusal(error);
    }
  }

  list(): HostedSession[] {
    return this.#informer.list().map((resource) => hostedSession(resource));
  }

  async remove({ name, uid }: HostedId): Promise<void> {
    try {
      await this.#connection.send((api) =>
        api.deleteNamespacedCustomObject({ ...this.#where, name, body: { preconditions: { uid } } }),
      );
    } catch (error) {
      if (!hasStatus(error, notFound, conflict)) throw error;
    }
  }

  async markInUse(id: HostedId): Promise<void> {
    const resource = this.#cached(id);
    const until = resource && nextInUseUntil(resource, Date.now());
    if (!until || this.#marking.has(id.uid)) return;
    this.#marking.add(id.uid);
    try {
      const body = { metadata: { uid: id.uid, annotations: { [inUseUntilAnnotation]: until } } };
      const asMerge = this.#client.setHeaderOptions('Content-Type', this.#client.PatchStrategy.MergePatch);
      await this.#connection.send((api) =>
        api.patchNamespacedCustomObject({ ...this.#where, name: id.name, body }, asMerge),
      );
    } catch (error) {
      if (!hasStatus(error, notFound, conflict)) throw error;
    } finally {
      this.#marking.delete(id.uid);
    }
  }

  watch(listener: (session: HostedSession) => void): void {
    this.#listeners.push(listener);
  }

  /** Sessions go on: other replicas serve them. */
  async close(): Promise<void> {
    this.#closed = true;
    await this.#informer.stop();
  }

  #cached({ name, uid }: HostedId): BrowserSession | undefined {
    const resource = this.#informer.get(name, this.#where.namespace);
    return resource?.metadata.uid === uid ? resource : undefined;
  }

  #report(session: HostedSession): void {
    for (const listener of this.#listeners) listener(session);
  }

  /** The informer stops for good at most errors. */
  async #watchAgain(err: unknown): Promise<void> {
    if (this.#closed) return;
    this.#log.warn({ err }, 'Cannot watch BrowserSessions. Trying again.');
    await sleep(rewatchMilliseconds * (1 + Math.random()));
    if (!this.#closed) await this.#informer.start().catch((error: unknown) => void this.#watchAgain(error));
  }
}

/** Resolves once the API server has answered. */
export async function openKubernetesHost(namespace: string, log: Logger): Promise<BrowserHost> {
  // Loading the client takes a second and 80 MB, which one machine need not pay.
  const host = new KubernetesHost(await import('@kubernetes/client-node'), namespace, log);
  await host.start();
  return host;
}
