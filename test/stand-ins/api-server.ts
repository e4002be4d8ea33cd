import { Refusal } from '../../operator/src/cluster/api.ts';

export const sleep = (milliseconds: number) => new Promise<void>((resolve) => setTimeout(resolve, milliseconds));

/** Numbers from 0 to 1 that the seed decides. */
export function seededRandom(seed: number) {
  let state = seed * 7919;
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

let version = 1;

/** One kind of object, with Kubernetes' rules for names, versions and preconditions. Objects are never mutated. */
export class Collection {
  readonly items = new Map<string, any>();
  readonly history: { type: string; item: any }[] = [];
  readonly listeners = new Set<(before: any, after: any) => void>();

  create(item: any) {
    const { name } = item.metadata;
    if (this.items.has(name)) throw new Refusal(409, `${name} already exists`);
    const metadata = {
      ...item.metadata,
      uid: `uid-${version}`,
      generation: 1,
      creationTimestamp: new Date().toISOString(),
    };
    return this.#store('ADDED', { ...item, metadata });
  }

  update(name: string, change: (item: any) => any, preconditions = {}) {
    return this.#store('MODIFIED', change(this.#guarded(name, preconditions)));
  }

  patch(name: string, { resourceVersion, labels, ...rest }: any) {
    const change = (item: any) => {
      const merged = Object.entries({ ...item.metadata.labels, ...labels }).filter(([, value]) => value !== null);
      return { ...item, metadata: { ...item.metadata, ...rest, labels: Object.fromEntries(merged) } };
    };
    return this.update(name, change, { resourceVersion });
  }

  remove(name: string, preconditions = {}) {
    this.#store('DELETED', this.#guarded(name, preconditions));
  }

  #guarded(name: string, preconditions: object) {
    const item = this.items.get(name);
    if (!item) throw new Refusal(404, `${name} not found`);
    const stale = Object.entries(preconditions).some(([key, value]) => value && item.metadata[key] !== value);
    if (stale) throw new Refusal(409, `${name} has been modified`);
    return item;
  }

  #store(type: string, changed: any) {
    const item = { ...changed, metadata: { ...changed.metadata, resourceVersion: String(++version) } };
    const before = this.items.get(item.metadata.name);
    if (type === 'DELETED') this.items.delete(item.metadata.name);
    else this.items.set(item.metadata.name, item);
    this.history.push({ type, item });
    for (const listener of this.listeners) listener(before, type === 'DELETED' ? undefined : item);
    return item;
  }
}

/** The chances of each fault, and how far behind a watch can fall. */
export interface Faults {
  lostRequest: number;
  lostReply: number;
  /** The caller gives up, and the request takes effect up to three seconds later. */
  lateRequest: number;
  deadWatch: number;
  lagMilliseconds: number;
}
export const noFaults: Faults = { lostRequest: 0, lostReply: 0, lateRequest: 0, deadWatch: 0, lagMilliseconds: 0 };

/** An API server in memory, for fake timers, behind a network as bad as `faults`. It collects no garbage. */
export class ApiServer {
  readonly pods = new Collection();
  readonly sessions = new Collection();
  readonly configMaps = new Collection();
  readonly requests: string[] = [];
  readonly events: any[] = [];
  faults = noFaults;
  podQuota = Infinity;
  readonly #random: () => number;

  constructor(random: () => number) {
    this.#random = random;
  }

  /** A pod lingers while it stops. */
  deletePod(name: string, preconditions = {}) {
    const deletionTimestamp = new Date().toISOString();
    const { metadata } = this.pods.update(
      name,
      (pod) => ({ ...pod, metadata: { ...pod.metadata, deletionTimestamp } }),
      preconditions,
    );
    setTimeout(() => {
      if (this.pods.items.get(name)?.metadata.uid === metadata.uid) this.pods.remove(name);
    }, this.#random() * 1000);
  }

  /** The operator's `ClusterApi`. After `signal` aborts, requests on their way still arrive, but no new ones leave. */
  connect(signal: AbortSignal): any {
    const call = <Reply>(what: string, effect: () => Reply) => this.#call(signal, what, effect);
    const objects = (kind: string, collection: Collection) => ({
      list: () => call(`list ${kind}`, () => ({ items: [...collection.items.values()], version: String(version) })),
      watch: (since: string, onEvent: (event: any) => void) => this.#watch(signal, collection, Number(since), onEvent),
      read: (name: string) => call(`read ${kind}`, () => collection.items.get(name)),
      patch: (name: string, metadata: any) => call(`patch ${kind}`, () => collection.patch(name, metadata)),
    });
    return {
      pods: {
        ...objects('pod', this.pods),
        create: (pod: any) =>
          call('create pod', () => {
            if (this.pods.items.size >= this.podQuota) throw new Refusal(403, 'exceeded quota: pods');
            return this.pods.create(pod);
          }),
        delete: (name: string, preconditions: any) => call('delete pod', () => this.deletePod(name, preconditions)),
      },
      sessions: {
        ...objects('session', this.sessions),
        replaceStatus: ({ metadata: { name, resourceVersion }, status }: any) =>
          call('write status', () => this.sessions.update(name, (item) => ({ ...item, status }), { resourceVersion })),
        delete: (name: string, preconditions: any) =>
          call('delete session', () => this.sessions.remove(name, preconditions)),
      },
      templates: objects('template', this.configMaps),
      recordEvent: async (about: any, notice: any) => {
        this.requests.push('record event');
        this.events.push({ about: about.name, ...notice });
      },
    };
  }

  async #call<Reply>(signal: AbortSignal, what: string, effect: () => Reply) {
    signal.throwIfAborted();
    this.requests.push(what);
    await sleep(this.#random() * 30);
    if (this.#random() < this.faults.lostRequest) throw new Error('The request was lost.');
    if (this.#random() < this.faults.lateRequest) {
      Promise.allSettled([sleep(this.#random() * 3000).then(effect)]);
      throw new Error('The request timed out.');
    }
    const [outcome] = await Promise.allSettled([Promise.try(effect)]);
    await sleep(this.#random() * 30);
    signal.throwIfAborted();
    if (this.#random() < this.faults.lostReply) throw new Error('The reply was lost.');
    if (outcome.status === 'rejected') throw outcome.reason;
    return outcome.value;
  }

  async #watch(signal: AbortSignal, { history }: Collection, since: number, onEvent: (event: any) => void) {
    let next = history.findLastIndex(({ item }) => Number(item.metadata.resourceVersion) <= since) + 1;
    for (const until = Date.now() + 25_000; Date.now() < until;) {
      await sleep(20 + this.#random() ** 4 * this.faults.lagMilliseconds);
      if (signal.aborted || this.#random() < this.faults.deadWatch) throw new Error('The watch died.');
      // Often only some, so that the cache shows states that are long past.
      const upTo = this.#random() < 0.5 ? history.length : Math.ceil((next + history.length) / 2);
      while (next < upTo) onEvent(history[next++]);
    }
  }
}
