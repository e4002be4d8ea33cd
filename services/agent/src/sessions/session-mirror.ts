import { isSessionOver, type StoredSession } from '@watch-and-learn/contracts';
import type { Background } from '../background.ts';
import type { BrowserHost, HostedId, HostedSession, SessionState } from '../browsers/host.ts';
import type { Bus } from '../bus/bus.ts';
import { topics } from '../bus/topics.ts';
import type { SessionRecords } from './session-records.ts';

export interface SessionMirrorOptions {
  records: SessionRecords;
  host: BrowserHost;
  bus: Bus;
  background: Background;
  findUserId: (email: string) => Promise<string | undefined>;
  onReady: (session: StoredSession) => void;
  onOver: (session: StoredSession) => Promise<void>;
}

/** Sorts by time, and every replica derives the same one. */
export function keyOf(hosted: HostedSession): string {
  return `${hosted.createdAt.replace(/\D/g, '')}-${hosted.uid}`;
}

export function hostedIdOf({ id, name }: StoredSession): HostedId {
  return { name, uid: id.slice(id.indexOf('-') + 1) };
}

/** Keeps the store's copy of each session in step with the host. Every replica does, and any order gives the same. */
export class SessionMirror {
  readonly #options: SessionMirrorOptions;

  constructor(options: SessionMirrorOptions) {
    this.#options = options;
    options.host.watch((hosted) => options.background.run('record a session', () => this.copy(hosted)));
  }

  /** `known` spares a read. A session whose owner has no account is left until there is one. */
  async copy(hosted: HostedSession, known?: StoredSession): Promise<void> {
    const { records, host, onReady } = this.#options;
    const stored = known ?? (await records.find(keyOf(hosted))) ?? (await this.#insert(hosted));
    if (!stored) return;
    const { status, reason, detail } = hosted;
    if (isSessionOver(hosted)) return this.finish(stored.id, { status, reason, detail });
    // It was ended here, and the host was not reached.
    if (isSessionOver(stored)) return host.remove(hosted);

    // Reports can overtake each other, so a session only ever moves forward.
    const isNews = (session: StoredSession): boolean =>
      session.status === 'starting' && (status !== 'starting' || (detail !== undefined && detail !== session.detail));
    if (isNews(stored)) {
      await records.update(stored.id, (session) => (isNews(session) ? { status, reason, detail } : undefined));
    }
    if (status === 'ready') onReady(stored);
  }

  /** Makes up for whatever was missed: a change while no replica watched, a new account, or a crash. */
  async reconcile(): Promise<void> {
    const { records, host } = this.#options;
    const live = new Map((await records.live()).map((session) => [session.id, session]));
    for (const hosted of host.list()) {
      const key = keyOf(hosted);
      if (live.has(key) || !isSessionOver(hosted)) await this.copy(hosted, live.get(key));
      live.delete(key);
    }
    for (const session of live.values()) {
      const hosted = await host.get(hostedIdOf(session));
      await (hosted ? this.copy(hosted, session) : this.finish(session.id, host.whenGone));
    }
  }

  async finish(key: string, ending: SessionState): Promise<void> {
    const { records, bus, onOver } = this.#options;
    const session = await records.update(key, (current) =>
      isSessionOver(current)
        ? undefined
        : { detail: undefined, ...ending, controller: 'agent', endedAt: new Date().toISOString() },
    );
    if (!session) return;
    await onOver(session);
    bus.notify(topics.interruption(key));
    await records.update(key, () => ({ closed: true }));
    await bus.setRoute(key, undefined);
  }

  async #insert(hosted: HostedSession): Promise<StoredSession | undefined> {
    const { records, findUserId } = this.#options;
    const ownerId = await findUserId(hosted.owner);
    if (!ownerId) return undefined;
    const { name, createdAt } = hosted;
    const session: StoredSession = {
      id: keyOf(hosted),
      name,
      ownerId,
      createdAt,
      status: 'starting',
      controller: 'agent',
      podSeq: 0,
      closed: false,
    };
    await records.insert(session);
    return session;
  }
}
