import { setTimeout as sleep } from 'node:timers/promises';
import {
  isSessionOver,
  ProblemError,
  type ProfileChangesRequest,
  type StoredProfile,
  type StoredSession,
} from '@watch-and-learn/contracts';
import type { Logger } from 'pino';
import type { Background } from '../background.ts';
import type { PodClient } from '../browsers/pod-client.ts';
import type { Bus } from '../bus/bus.ts';
import { withLease } from '../bus/lease.ts';
import type { SessionRecords } from '../sessions/session-records.ts';
import { profileId, type ProfileLink, type Profiles, savedSeq } from './profiles.ts';

/** The longest that a browser which does not answer holds up its session's end, or another's start. */
const saveMilliseconds = 5000;
/** Longer than the browser waits for a change. */
const changeMilliseconds = 40_000;
const retryMilliseconds = 1000;

export interface ProfileKeepingOptions {
  profiles: Profiles;
  records: SessionRecords;
  bus: Bus;
  background: Background;
  pod: (session: StoredSession) => Promise<PodClient>;
  log: Logger;
}

/** One session's way into its profile. */
interface Feed {
  sessionKey: string;
  link: ProfileLink;
  pod: PodClient;
  /** The last change that is saved. */
  seq: number;
}

function linkOf({ ownerId, profile, profileUid }: StoredSession): ProfileLink | undefined {
  return profile && profileUid ? { id: profileId(ownerId, profile), uid: profileUid } : undefined;
}

export function linkFields(profile: StoredProfile): Pick<StoredSession, 'profile' | 'profileUid' | 'profileIsNew'> {
  return { profile: profile.name, profileUid: profile.uid, profileIsNew: profile.savedAt === undefined };
}

/** Saves what live sessions change into their profiles. */
export class ProfileKeeping {
  readonly #options: ProfileKeepingOptions;

  constructor(options: ProfileKeepingOptions) {
    this.#options = options;
  }

  /** Saves changes as they come, on one replica at a time. It outlasts the session: an ending browser hands over last. */
  follow({ id, profileUid }: StoredSession): void {
    const { bus, background } = this.#options;
    if (!profileUid) return;
    background.run('keep a profile', () =>
      withLease(bus, `keep:${id}:${profileUid}`, (lost) =>
        this.#saveEach(id, AbortSignal.any([lost, background.stopping])),
      ),
    );
  }

  /** Saves all that the browser holds at this moment. A failure is logged: the session is not kept waiting for it. */
  async saveNow(session: StoredSession): Promise<void> {
    await this.#saveAll(session).catch((err: unknown) => {
      // A browser that was ended from outside has handed over already.
      const level = err instanceof ProblemError && err.code === 'browser_unreachable' ? 'debug' : 'warn';
      this.#options.log[level]({ err, sessionId: session.name }, 'Could not save a profile.');
    });
  }

  /** Brings a profile up to date with its live sessions, such as that of a run which has only just finished. */
  async catchUp(ownerId: string, name: string): Promise<void> {
    const id = profileId(ownerId, name);
    await Promise.all((await this.#sessionsOf(ownerId, id)).map((session) => this.saveNow(session)));
  }

  /** Starts keeping a running session's sign-ins, and returns once those it has are saved. */
  async start(session: StoredSession, name: string): Promise<StoredSession> {
    const { profiles, records, pod } = this.#options;
    const browser = await pod(session);
    const id = profileId(session.ownerId, name);
    const refuseOther = (current: StoredSession): void => {
      if (current.profile === undefined || profileId(current.ownerId, current.profile) === id) return;
      throw new ProblemError('session_has_profile', `This session already keeps its sign-ins in "${current.profile}".`);
    };

    let current = await records.get(session.id);
    refuseOther(current);
    if (!current.profileUid) {
      const profile = await profiles.open(session.ownerId, name);
      await browser.keepProfile();
      await records.update(session.id, (latest) => (latest.profileUid ? undefined : linkFields(profile)));
      current = await records.get(session.id);
      refuseOther(current);
    }
    this.follow(current);
    await this.#saveAll(current);
    return current;
  }

  /** Its live sessions go on without a profile. */
  async remove(profile: StoredProfile): Promise<void> {
    await this.#options.profiles.remove(profile);
    for (const { id } of await this.#sessionsOf(profile.ownerId, profile.id)) await this.#unlink(id, profile);
  }

  async #sessionsOf(ownerId: string, id: string): Promise<StoredSession[]> {
    const { items } = await this.#options.records.list(ownerId, { status: 'ready', limit: 10_000 });
    return items.filter((session) => linkOf(session)?.id === id);
  }

  async #saveEach(sessionKey: string, signal: AbortSignal): Promise<void> {
    const { records, log } = this.#options;
    const session = await records.get(sessionKey);
    const feed = await this.#feedOf(session);
    for (let failures = 0; feed && !signal.aborted;) {
      try {
        const patience = AbortSignal.timeout(changeMilliseconds);
        if ((await this.#save(feed, 'next', AbortSignal.any([signal, patience]))) === 'deleted') return;
        failures = 0;
      } catch (err) {
        if (signal.aborted || isSessionOver(await records.get(sessionKey))) return;
        // The first is usually a browser that has ended, a moment before its session does.
        if (++failures === 3) log.warn({ err, sessionId: session.name }, 'Could not save a profile. Still trying.');
        await sleep(retryMilliseconds);
      }
    }
  }

  async #saveAll(session: StoredSession): Promise<void> {
    const feed = await this.#feedOf(session);
    const signal = AbortSignal.timeout(saveMilliseconds);
    if (!feed) return;
    let outcome = await this.#save(feed, 'fresh', signal);
    while (outcome === 'saved') outcome = await this.#save(feed, 'known', signal);
  }

  async #feedOf(session: StoredSession): Promise<Feed | undefined> {
    const { profiles, pod } = this.#options;
    const link = linkOf(session);
    if (!link || session.status !== 'ready') return undefined;
    const profile = await profiles.find(link);
    if (profile) return { sessionKey: session.id, link, pod: await pod(session), seq: savedSeq(profile, session.id) };
    await this.#unlink(session.id, link);
    return undefined;
  }

  async #save(
    feed: Feed,
    which: ProfileChangesRequest['which'],
    signal: AbortSignal,
  ): Promise<'saved' | 'unchanged' | 'deleted'> {
    const changes = await feed.pod.profileChanges({ after: feed.seq, which }, signal);
    const last = changes.at(-1);
    if (!last) return 'unchanged';
    if (!(await this.#options.profiles.save(feed.link, feed.sessionKey, changes))) {
      await this.#unlink(feed.sessionKey, feed.link);
      return 'deleted';
    }
    feed.seq = last.seq;
    return 'saved';
  }

  async #unlink(sessionKey: string, { uid }: ProfileLink): Promise<void> {
    await this.#options.records.update(sessionKey, (session) =>
      session.profileUid === uid && !isSessionOver(session)
        ? { profile: undefined, profileUid: undefined, profileIsNew: undefined }
        : undefined,
    );
  }
}
