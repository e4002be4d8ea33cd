import { isRunOver, isSessionOver, ProblemError, type StoredRun, type StoredSession } from '@watch-and-learn/contracts';
import type { Background } from '../background.ts';
import type { Bus } from '../bus/bus.ts';
import { topics } from '../bus/topics.ts';
import { isTitleOf } from '../sessions/event-log.ts';
import type { SessionRecords } from '../sessions/session-records.ts';
import type { Sessions } from '../sessions/sessions.ts';
import type { RunChange, RunRecords } from './run-records.ts';
import { failed, stopped } from './transitions.ts';

/** A run with a session of its own holds a browser that nobody else will end. */
const unattendedWaitMinutes = 60;
/** A run is stored a moment before it becomes its session's; one that never does was cut off by a crash. */
const claimMilliseconds = 30_000;
/** Until then, whoever ended a run may still be tidying up. */
const tidyingMilliseconds = 3000;

export interface RunEndingsOptions {
  records: RunRecords;
  sessionRecords: SessionRecords;
  sessions: Sessions;
  bus: Bus;
  background: Background;
}

/** Ends runs from outside the engine, and tidies up after any run that has ended. */
export class RunEndings {
  readonly #options: RunEndingsOptions;

  constructor(options: RunEndingsOptions) {
    this.#options = options;
  }

  /** Takes effect in the store at once, whatever the run is in the middle of. */
  async stop(run: StoredRun, message = 'Stopped.'): Promise<StoredRun> {
    const { records, sessionRecords, sessions, background } = this.#options;
    const ended = await this.#end(run.id, (current) => stopped(current, message));
    const session = await sessionRecords.get(run.sessionKey);
    if (ended && session.status === 'ready') {
      background.run('cancel an action', async () =>
        (await sessions.pod(session)).fence({ runId: run.id, epoch: ended.epoch }),
      );
    }
    return ended ?? records.owned(run.ownerId, run.id);
  }

  /** Fails the run, unless it has been answered meanwhile. */
  async giveUp(run: StoredRun, why: string): Promise<void> {
    const error = { code: 'nobody_answered', message: `${why} ${run.message}` } as const;
    await this.#end(run.id, (current) => (current.status === 'waiting' ? failed(current, error) : undefined));
  }

  async endWithSession(session: StoredSession, runId = session.activeRunId): Promise<void> {
    if (!runId) return;
    await this.#end(runId, (run) =>
      session.reason === 'Deleted'
        ? stopped(run, 'Stopped, because the session was ended.')
        : failed(run, { code: 'browser_lost', message: session.detail ?? 'The browser is gone.' }),
    );
  }

  /** Ends the run if nothing could take it further, and says whether it may go on. */
  async mayGoOn(run: StoredRun): Promise<boolean> {
    const session = await this.#options.sessionRecords.get(run.sessionKey);
    if (isSessionOver(session)) {
      await this.endWithSession(session, run.id);
      return false;
    }
    if (session.activeRunId !== run.id) {
      if (Date.now() - Date.parse(run.createdAt) > claimMilliseconds) {
        await this.#end(run.id, (current) => failed(current, { code: 'internal', message: 'The run never started.' }));
      }
      return false;
    }
    if (
      run.ownsSession &&
      run.waitingSince &&
      Date.now() - Date.parse(run.waitingSince) > unattendedWaitMinutes * 60_000
    ) {
      await this.giveUp(run, `Nobody answered within ${unattendedWaitMinutes} minutes.`);
      return false;
    }
    // A run that waits in somebody's session keeps it no longer than their watching does.
    if (run.status !== 'waiting' || run.ownsSession) this.#options.sessions.markInUse(session);
    return true;
  }

  async tidyUp(run: StoredRun): Promise<void> {
    const { sessionRecords, sessions } = this.#options;
    const session = await sessionRecords.update(run.sessionKey, ({ activeRunId }) =>
      activeRunId === run.id ? { activeRunId: undefined } : undefined,
    );
    if (session && run.ownsSession) await sessions.end(session);
  }

  /** A crash or a store fault can come between saving a run's end and all that follows from it. */
  async tidyUpMissed(liveSessions: StoredSession[], unfinishedIds: Set<string>): Promise<void> {
    const { records, sessionRecords } = this.#options;
    for (const { activeRunId } of liveSessions) {
      const run = activeRunId && !unfinishedIds.has(activeRunId) ? await records.get(activeRunId) : undefined;
      if (!run?.finishedAt || Date.now() - Date.parse(run.finishedAt) < tidyingMilliseconds) continue;
      // The list can be older than that.
      if ((await sessionRecords.find(run.sessionKey))?.activeRunId !== run.id) continue;
      await records.announceEnd(run);
      await this.tidyUp(run);
    }
  }

  /** The run goes last, so that an erasure which is cut short can be repeated. */
  async erase(run: StoredRun): Promise<void> {
    const { records, sessionRecords } = this.#options;
    if (!isRunOver(run)) throw new ProblemError('run_not_over', 'This run has not ended. Stop it first.');
    await sessionRecords.update(run.sessionKey, (session) =>
      isTitleOf(run.text, session) ? { title: undefined } : undefined,
    );
    await records.erase(run);
  }

  async #end(id: string, ending: RunChange): Promise<StoredRun | undefined> {
    const { records, bus } = this.#options;
    const run = await records.update(id, (current) => (isRunOver(current) ? undefined : ending(current)));
    if (run) {
      bus.notify(topics.interruption(run.sessionKey));
      await this.tidyUp(run);
    }
    return run;
  }
}
