import {
  isSessionOver,
  type List,
  ProblemError,
  Session,
  type SessionQuery,
  type StoredSession,
} from '@watch-and-learn/contracts';
import type { Bus } from '../bus/bus.ts';
import { readUntil } from '../bus/read-until.ts';
import { topics } from '../bus/topics.ts';
import { listOwned } from '../store/paging.ts';
import type { Store } from '../store/store.ts';
import type { EventLog, LogAddress } from './event-log.ts';

const liveStatuses = ['starting', 'ready'];

export function publicSession(session: StoredSession): Session {
  return Session.parse({ ...session, id: session.name });
}

export function recordedFrameId(session: StoredSession, stepId: string): string {
  return `${session.id}.${stepId}`;
}

export function logAddress(session: StoredSession): LogAddress {
  return { sessionKey: session.id, ownerId: session.ownerId };
}

type OnChange = (before: StoredSession, after: StoredSession) => void;

/** Reads and writes stored sessions, announcing each change that clients can see. */
export class SessionRecords {
  readonly #store: Store;
  readonly #bus: Bus;
  readonly #events: EventLog;
  readonly #onChange: OnChange;

  constructor(store: Store, bus: Bus, events: EventLog, onChange: OnChange) {
    this.#store = store;
    this.#bus = bus;
    this.#events = events;
    this.#onChange = onChange;
  }

  async owned(ownerId: string, name: string): Promise<StoredSession> {
    // Kubernetes tells time in seconds, so of two with one name the live one need not sort last.
    const latest = await this.#store.sessions.find({ where: { name, ownerId }, newestFirst: true, limit: 5 });
    const session = latest.find((candidate) => !isSessionOver(candidate)) ?? latest[0];
    if (!session) throw new ProblemError('not_found', `There is no session ${name}.`);
    return session;
  }

  find(key: string): Promise<StoredSession | undefined> {
    return this.#store.sessions.get(key);
  }

  async get(key: string): Promise<StoredSession> {
    const session = await this.find(key);
    if (!session) throw new ProblemError('not_found', 'The session no longer exists.');
    return session;
  }

  list(ownerId: string, query: SessionQuery): Promise<List<StoredSession>> {
    return listOwned(this.#store.sessions, ownerId, query, {
      status: query.status,
      batchId: query.batchId === 'none' ? null : query.batchId,
    });
  }

  live(): Promise<StoredSession[]> {
    return this.#store.sessions.find({ where: { status: liveStatuses } });
  }

  liveIn(batchId: string): Promise<StoredSession[]> {
    return this.#store.sessions.find({ where: { batchId, status: liveStatuses } });
  }

  countLive(ownerId?: string): Promise<number> {
    return this.#store.sessions.count({ ...(ownerId && { ownerId }), status: liveStatuses });
  }

  waitUntil(key: string, done: (session: StoredSession) => boolean, signal: AbortSignal): Promise<StoredSession> {
    return readUntil(this.#bus, topics.session(key), () => this.get(key), done, signal);
  }

  whenStarted(key: string, signal: AbortSignal): Promise<StoredSession> {
    return this.waitUntil(key, ({ status }) => status !== 'starting', signal);
  }

  /** Unlike `waitUntil`, it sleeps through the session's ordinary changes. */
  whenOver(key: string, signal: AbortSignal): Promise<StoredSession> {
    return readUntil(this.#bus, topics.interruption(key), () => this.get(key), isSessionOver, signal);
  }

  async insert(session: StoredSession): Promise<void> {
    if (await this.#store.sessions.insert(session)) await this.#announce(session);
  }

  /** Returns nothing if `change` declines. */
  async update(
    key: string,
    change: (session: StoredSession) => Partial<StoredSession> | undefined,
  ): Promise<StoredSession | undefined> {
    let before: StoredSession | undefined;
    const session = await this.#store.sessions.update(key, (current) => {
      before = current;
      const fields = change(current);
      return fields && { ...current, ...fields };
    });
    if (!session || !before) return undefined;
    this.#onChange(before, session);
    if (JSON.stringify(publicSession(session)) === JSON.stringify(publicSession(before)))
      this.#bus.notify(topics.session(key));
    else await this.#announce(session);
    return session;
  }

  #announce(session: StoredSession): Promise<void> {
    return this.#events.append(logAddress(session), { type: 'session.updated', session: publicSession(session) });
  }
}
