import { type KeyObject, randomBytes } from 'node:crypto';
import {
  isSessionOver,
  limits,
  ProblemError,
  type Settings,
  type StoredSession,
  type User,
} from '@watch-and-learn/contracts';
import { LRUCache } from 'lru-cache';
import type { Background } from '../background.ts';
import { type BrowserHost, deleted, markInUseMilliseconds } from '../browsers/host.ts';
import { PodClient } from '../browsers/pod-client.ts';
import type { Bus } from '../bus/bus.ts';
import { OneAtATime } from '../bus/one-at-a-time.ts';
import { hostedIdOf, keyOf, type SessionMirror } from './session-mirror.ts';
import type { SessionRecords } from './session-records.ts';

/** The follower is normally a few milliseconds behind; this bounds the wait when it is away. */
const catchUpMilliseconds = 3000;

export interface SessionsOptions {
  records: SessionRecords;
  mirror: SessionMirror;
  host: BrowserHost;
  bus: Bus;
  background: Background;
  signingKey: KeyObject;
  settings: Pick<Settings, 'WL_MAX_SESSIONS' | 'WL_MAX_SESSIONS_PER_USER'>;
}

export function sessionOverProblem(session: StoredSession): ProblemError {
  return new ProblemError('session_over', `${session.detail ?? 'This session has ended.'} Start a new session.`);
}

/** Starts and ends sessions, and finds their browsers. */
export class Sessions {
  readonly #options: SessionsOptions;
  /** One at a time, so that a burst cannot pass the limit. */
  readonly #admissions: OneAtATime;
  /** Kept for their tokens. */
  readonly #clients = new LRUCache<string, PodClient>({ max: 1000 });

  constructor(options: SessionsOptions) {
    this.#options = options;
    this.#admissions = new OneAtATime(options.bus, 'admit-session');
  }

  create(user: User, profile?: string): Promise<StoredSession> {
    return this.#admissions.do(() => this.#admit(user, profile));
  }

  /** A batch that has a browser already leaves the last free one to people. */
  createForBatch(user: User, { id: batchId, profile }: { id: string; profile?: string }): Promise<StoredSession> {
    const { records } = this.#options;
    return this.#admissions.do(async () => {
      const spare = (await records.liveIn(batchId)).length > 0 ? 1 : 0;
      const session = await this.#admit(user, profile, spare);
      return (await records.update(session.id, () => ({ batchId }))) ?? session;
    });
  }

  async end(session: StoredSession): Promise<void> {
    const { mirror, host, background } = this.#options;
    await mirror.finish(session.id, deleted);
    background.run('end a browser', () => host.remove(hostedIdOf(session)));
  }

  /** Waits a while for a session that is still starting. */
  async pod(session: StoredSession): Promise<PodClient> {
    const { records, host, bus, signingKey } = this.#options;
    const current =
      session.status === 'starting'
        ? await records.whenStarted(session.id, AbortSignal.timeout(limits.waitSeconds * 1000))
        : session;
    if (isSessionOver(current)) throw sessionOverProblem(current);
    if (current.status === 'starting') {
      throw new ProblemError('session_not_ready', `The browser is still starting. ${current.detail ?? ''}`.trim());
    }

    let route = await bus.getRoute(session.id);
    if (!route) {
      route = (await host.get(hostedIdOf(session)))?.route;
      if (!route) throw new ProblemError('browser_unreachable', "The session's browser is gone.");
      await bus.setRoute(session.id, route);
    }
    const address = `${route.uid} ${route.url}`;
    const client = this.#clients.get(address) ?? new PodClient(route, signingKey);
    this.#clients.set(address, client);
    return client;
  }

  /** For a browser that has stopped answering: gives the host time to say that it is lost, and why. */
  whenLossIsNoticed(key: string): Promise<StoredSession> {
    const { records, host } = this.#options;
    return records.whenOver(key, AbortSignal.timeout(host.lossNoticeMilliseconds));
  }

  /** Puts off the idle limit. */
  markInUse(session: StoredSession): void {
    const { host, background } = this.#options;
    background.run('mark a session as in use', () => host.markInUse(hostedIdOf(session)));
  }

  keepInUse(session: StoredSession, until: AbortSignal): void {
    if (until.aborted) return;
    this.markInUse(session);
    const timer = setInterval(() => this.markInUse(session), markInUseMilliseconds);
    until.addEventListener('abort', () => clearInterval(timer));
  }

  /** Returns once all that the person did by hand is in the event log. */
  async takeControlsBack(session: StoredSession): Promise<void> {
    if (session.status !== 'ready') return;
    this.markInUse(session);
    const { seq } = await (await this.pod(session)).takeControlsBack();
    const caughtUp = ({ podSeq }: StoredSession): boolean => podSeq >= seq;
    await this.#options.records.waitUntil(session.id, caughtUp, AbortSignal.timeout(catchUpMilliseconds));
  }

  async #admit(user: User, profile: string | undefined, spare = 0): Promise<StoredSession> {
    const { records, mirror, host, settings } = this.#options;
    const [all, own] = await Promise.all([records.countLive(), records.countLive(user.id)]);
    if (own + spare >= settings.WL_MAX_SESSIONS_PER_USER) {
      const detail = `Your limit of live sessions is ${settings.WL_MAX_SESSIONS_PER_USER} (WL_MAX_SESSIONS_PER_USER), and it is reached. End one first.`;
      throw new ProblemError('too_many_sessions', detail);
    }
    if (all + spare >= settings.WL_MAX_SESSIONS) {
      const detail = `The limit of live sessions is ${settings.WL_MAX_SESSIONS} (WL_MAX_SESSIONS), and it is reached. End one first.`;
      throw new ProblemError('too_many_sessions', detail);
    }
    const hosted = await host.create(`s-${randomBytes(8).toString('hex')}`, { owner: user.email, profile });
    await mirror.copy(hosted);
    return records.get(keyOf(hosted));
  }
}
