import { isSessionOver, type StoredSession } from '@watch-and-learn/contracts';
import type { Background } from '../background.ts';
import type { BrowserHost, HostedId, HostedSession, SessionState } from '../browsers/host.ts';
import type { Bus, Route } from '../bus/bus.ts';
import { topics } from '../bus/topics.ts';
import type { SessionRecords } from './session-records.ts';
import type { SetupOutcome } from './session-setup.ts';

const endedHere = ['Deleted', 'SetupFailed'];

export interface SessionMirrorOptions {
  records: SessionRecords;
  host: BrowserHost;
  bus: Bus;
  background: Background;
  findUserId: (email: string) => Promise<string | undefined>;
  /** Rejects if it is worth trying again. */
  setUp: (session: StoredSession, route: Route) => Promise<SetupOutcome>;
  /** The last moment at which an ending session's browser may still answer. */
  beforeEnd: (session: StoredSession) => Promise<void>;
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
    const { records, host, background, onReady } = this.#options;
    const stored = known ?? (await records.find(keyOf(hosted))) ?? (await this.#insert(hosted));
    if (!stored) return;
    const { status, reason, detail } = hosted;
    if (isSessionOver(hosted)) return this.finish(stored.id, { status, reason, detail });
    // Either it was ended here and the host was not reached, or this report is stale and the host has a reason to show.
    if (isSessionOver(stored)) return endedHere.includes(stored.reason ?? '') ? host.remove(hosted) : undefined;
    const { route } = hosted;
    if (route && status === 'ready' && stored.status === 'starting') {
      // If this fails, the next round of `reconcile` tries again.
      return background.run('set a browser up', () => this.#makeReady(stored, route));
    }

    // Reports can overtake each other, so a session only ever moves forward.
    const isNews = (session: StoredSession): boolean =>
      session.status === 'starting' && status === 'starting' && detail !== undefined && detail !== session.detail;
    if (isNews(stored)) {
      await records.update(stored.id, (session) => (isNews(session) ? { status, reason, detail } : undefined));
    }
    if (stored.status === 'ready' && status === 'ready') onReady(stored);
  }

  /** Makes up for whatever was missed: a change while no replica watched, a new account, or a crash. */
  async reconcile(liveInStore: StoredSession[]): Promise<void> {
    const { host } = this.#options;
    const live = new Map(liveInStore.map((session) => [session.id, session]));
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
    const { records, bus, beforeEnd, onOver } = this.#options;
    const live = ending.status === 'ended' ? await records.find(key) : undefined;
    if (live?.status === 'ready') await beforeEnd(live);
    const session = await records.update(key, (current) =>
      isSessionOver(current)
        ? undefined
        : {
            detail: undefined,
            fileChooser: undefined,
            ...ending,
            controller: 'agent',
            endedAt: new Date().toISOString(),
          },
    );
    if (!session) return;
    await onOver(session);
    bus.notify(topics.interruption(key));
    await records.update(key, () => ({ closed: true }));
    await bus.setRoute(key, undefined);
  }

  async #makeReady(session: StoredSession, route: Route): Promise<void> {
    const { records, host, setUp, onReady } = this.#options;
    const outcome = await setUp(session, route);
    if ('failure' in outcome) {
      // Another replica may have done what this one could not.
      if ((await records.get(session.id)).status !== 'starting') return;
      await this.finish(session.id, { status: 'failed', reason: 'SetupFailed', detail: outcome.failure });
      return host.remove(hostedIdOf(session));
    }
    const ready = await records.update(session.id, ({ status }) =>
      status === 'starting' ? { ...outcome.fields, status: 'ready', reason: undefined, detail: undefined } : undefined,
    );
    if (ready) onReady(ready);
  }

  async #insert(hosted: HostedSession): Promise<StoredSession | undefined> {
    const { records, findUserId } = this.#options;
    const ownerId = await findUserId(hosted.owner);
    if (!ownerId) return undefined;
    const { name, profile, createdAt } = hosted;
    const session: StoredSession = {
      id: keyOf(hosted),
      name,
      ownerId,
      profile,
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
