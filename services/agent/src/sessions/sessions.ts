import { type KeyObject, randomBytes } from 'node:crypto';
import { isSessionOver, limits, ProblemError, type StoredSession, type User } from '@watch-and-learn/contracts';
import type { Background } from '../background.ts';
import type { BrowserHost, HostedSession } from '../browsers/host.ts';
import { PodClient } from '../browsers/pod-client.ts';
import type { Bus } from '../bus/bus.ts';
import { topics } from '../bus/topics.ts';
import type { SessionRecords } from './session-records.ts';

/** The follower is normally a few milliseconds behind; this bounds the wait when it is away. */
const catchUpMilliseconds = 3000;

export interface SessionsOptions {
  records: SessionRecords;
  host: BrowserHost;
  bus: Bus;
  background: Background;
  signingKey: KeyObject;
  maxSessions: number;
  findUserId: (email: string) => Promise<string | undefined>;
  onReady: (session: StoredSession) => void;
  onOver: (session: StoredSession) => Promise<void>;
}

/** Sorts by time, and every replica derives the same one. */
function keyOf(hosted: HostedSession): string {
  return `${hosted.createdAt.replace(/\D/g, '')}-${hosted.uid}`;
}

export function sessionOverProblem(session: StoredSession): ProblemError {
  return new ProblemError('session_over', `${session.detail ?? 'This session has ended.'} Start a new session.`);
}

/** Starts and ends sessions, and keeps the store's copy of each in step with the host. */
export class Sessions {
  readonly #options: SessionsOptions;
  #admitting: Promise<unknown> = Promise.resolve();

  constructor(options: SessionsOptions) {
    this.#options = options;
    options.host.watch((hosted) => options.background.run('record a session', () => this.#mirror(hosted)));
  }

  /** One at a time, so that a burst cannot pass the limit. */
  create(user: User): Promise<StoredSession> {
    const admit = (): Promise<StoredSession> => this.#admit(user);
    const created = this.#admitting.then(admit, admit);
    this.#admitting = created;
    return created;
  }

  async end(session: StoredSession): Promise<void> {
    const { host, background } = this.#options;
    if (await this.#finish(session.id, { status: 'ended', reason: 'Deleted' })) {
      background.run('end a browser', () => host.remove(session.name));
    }
  }

  /** Waits a while for a session that is still starting. */
  async pod(session: StoredSession): Promise<PodClient> {
    const { records, bus, signingKey } = this.#options;
    const current =
      session.status === 'starting'
        ? await records.whenStarted(session.id, AbortSignal.timeout(limits.waitSeconds * 1000))
        : session;
    if (isSessionOver(current)) throw sessionOverProblem(current);
    if (current.status === 'starting') throw new ProblemError('session_not_ready', 'The browser is still starting.');

    let route = await bus.getRoute(session.id);
    if (!route) {
      route = (await this.#hosted(session))?.route;
      if (!route) throw new ProblemError('browser_unreachable', "The session's browser is gone.");
      await bus.setRoute(session.id, route);
    }
    return new PodClient(route, signingKey);
  }

  /** Returns once all that the person did by hand is in the event log. */
  async takeControlsBack(session: StoredSession): Promise<void> {
    if (session.status !== 'ready') return;
    const { seq } = await (await this.pod(session)).takeControlsBack();
    const caughtUp = ({ podSeq }: StoredSession): boolean => podSeq >= seq;
    await this.#options.records.waitUntil(session.id, caughtUp, AbortSignal.timeout(catchUpMilliseconds));
  }

  /** Makes up for whatever was missed: a change while no replica watched, or a crash. */
  async reconcile(): Promise<void> {
    for (const session of await this.#options.records.live()) {
      const hosted = await this.#hosted(session);
      if (hosted) await this.#mirror(hosted);
      else await this.#finish(session.id, { status: 'failed', reason: 'BrowserLost', detail: 'The browser was lost.' });
    }
  }

  async #admit(user: User): Promise<StoredSession> {
    const { records, host, maxSessions } = this.#options;
    if ((await records.live()).length >= maxSessions) {
      throw new ProblemError(
        'too_many_sessions',
        `The limit of live sessions is ${maxSessions} (WL_MAX_SESSIONS), and it is reached. End one first.`,
      );
    }
    const hosted = await host.create(`s-${randomBytes(8).toString('hex')}`, user.email);
    await this.#mirror(hosted);
    return records.get(keyOf(hosted));
  }

  async #hosted(session: StoredSession): Promise<HostedSession | undefined> {
    const hosted = await this.#options.host.get(session.name);
    return hosted && keyOf(hosted) === session.id ? hosted : undefined;
  }

  async #mirror(hosted: HostedSession): Promise<void> {
    const { records, findUserId, onReady } = this.#options;
    const ownerId = await findUserId(hosted.owner);
    if (!ownerId) return;
    const id = keyOf(hosted);
    const { name, createdAt, status, reason, detail } = hosted;
    await records.insert({
      id,
      name,
      ownerId,
      createdAt,
      status: 'starting',
      controller: 'agent',
      podSeq: 0,
      closed: false,
    });

    if (isSessionOver(hosted)) {
      await this.#finish(id, { status, reason, detail });
      return;
    }
    // Reports can overtake each other, so a session only ever moves forward.
    await records.update(id, (session) => (session.status === 'starting' ? { status, reason, detail } : undefined));
    if (status === 'ready') onReady(await records.get(id));
  }

  async #finish(key: string, ending: Pick<StoredSession, 'status' | 'reason' | 'detail'>): Promise<boolean> {
    const { records, bus, onOver } = this.#options;
    const session = await records.update(key, (current) =>
      isSessionOver(current) ? undefined : { ...ending, controller: 'agent', endedAt: new Date().toISOString() },
    );
    if (!session) return false;
    await onOver(session);
    await bus.setRoute(key, undefined);
    bus.notify(topics.interruption(key));
    await records.update(key, () => ({ closed: true }));
    return true;
  }
}
