/** The sessions and runs in which rows are carried out. */
import {
  type BatchRest,
  isSessionOver,
  ProblemError,
  type Routine,
  type Settings,
  type StoredBatch,
  type StoredRun,
  type StoredSession,
} from '@watch-and-learn/contracts';
import type { Services } from '../api/services.ts';
import { sendsWrite, soundsFinal } from '../routines/replay/writes.ts';
import { eventsRemembered } from '../runs/step-context.ts';
import { handStepsAfter } from '../sessions/history.ts';
import type { Keyring } from '../secrets/keyring.ts';
import type { BatchRecords } from './batch-records.ts';
import { shownRoutine, versionToRun } from './routine-versions.ts';
import type { ClaimedRow } from './row-records.ts';
import { unseal } from './secret-values.ts';

export interface Workshop {
  /** Browsers go on without this replica, so another can take their rows over. */
  readonly handsOver: boolean;
  readonly lifetimeSeconds: number;
  /** Why no row of it can run. */
  obstacle(batch: StoredBatch): Promise<BatchRest | undefined>;
  routine(batch: StoredBatch): Promise<Routine>;
  liveSessions(batchId: string): Promise<StoredSession[]>;
  session(key: string): Promise<StoredSession | undefined>;
  /** Throws `too_many_sessions` while there is no room. */
  openSession(batch: StoredBatch): Promise<StoredSession>;
  whenStarted(session: StoredSession, signal: AbortSignal): Promise<unknown>;
  markInUse(session: StoredSession): void;
  endSession(session: StoredSession): Promise<void>;
  run(id: string): Promise<StoredRun | undefined>;
  /** A repeat gives the first run. Nothing starts in a session that is over. */
  startRun(batch: StoredBatch, row: ClaimedRow): Promise<StoredRun>;
  /** The run once its status is another, or as it is when `signal` aborts. */
  whenChanged(run: StoredRun, signal: AbortSignal): Promise<StoredRun>;
  giveUp(run: StoredRun, why: string): Promise<void>;
  mayBeChangedByHand(run: StoredRun): Promise<boolean>;
  dropPictures(run: StoredRun): Promise<void>;
}

export type WorkshopParts = Pick<
  Services,
  'store' | 'users' | 'library' | 'sessions' | 'sessionRecords' | 'runs' | 'runRecords' | 'endings' | 'events'
> & { keyring: Keyring; settings: Settings };

export function createWorkshop(parts: WorkshopParts, records: BatchRecords): Workshop {
  const { store, users, library, sessions, sessionRecords, runs, runRecords, endings, events, settings } = parts;

  async function routineOf({ ownerId, routine: { id, version } }: StoredBatch): Promise<Routine> {
    const routine = await versionToRun(store, await library.visible(ownerId, id), version);
    if (!routine) throw new ProblemError('not_found', `Version ${version} of the routine is gone.`);
    return routine;
  }

  return {
    routine: routineOf,
    handsOver: settings.WL_KUBERNETES_NAMESPACE !== undefined,
    lifetimeSeconds: settings.WL_LIFETIME_SECONDS,

    async obstacle(batch): Promise<BatchRest | undefined> {
      const user = await users.get(batch.ownerId);
      if (!user || user.disabled) return { status: 'stopped', message: "Its owner's account was disabled." };
      const present = await library.get(batch.ownerId, batch.routineId);
      if (!present) return { status: 'stopped', message: 'Its routine was deleted, or is no longer shared.' };
      const routine = await versionToRun(store, present, batch.routine.version);
      if (!routine)
        return { status: 'stopped', message: 'Its version of the routine is gone. Resume takes the latest.' };
      if (routine.version !== batch.routine.version) {
        await records.update(batch.id, (current) =>
          current.routine.version < routine.version ? { routine: shownRoutine(routine) } : undefined,
        );
      }
      return undefined;
    },

    liveSessions: (batchId) => sessionRecords.liveIn(batchId),
    session: (key) => sessionRecords.find(key),
    openSession: async (batch) => sessions.createForBatch(await users.existing(batch.ownerId), batch),
    whenStarted: ({ id }, signal) => sessionRecords.whenStarted(id, signal),
    markInUse: (session) => sessions.markInUse(session),
    endSession: async (session) => (isSessionOver(session) ? undefined : sessions.end(session)),

    run: (id) => runRecords.get(id),
    async startRun(batch, row): Promise<StoredRun> {
      const values = { ...row.arguments, ...row.fileIds, ...unseal(parts.keyring, row.id, row.sealed) };
      return runs.runRoutine(await users.existing(batch.ownerId), await routineOf(batch), values, {
        id: row.runId,
        sessionId: row.sessionId,
        batchId: batch.id,
        scheduleId: batch.scheduleId,
        // Whoever tries the first row is watching it.
        unattended: batch.bound?.rest.pausedBecause !== 'tried',
      });
    },
    whenChanged: (run, signal) => runRecords.whenNoLonger([run.status], run, signal),
    giveUp: (run, why) => endings.giveUp(run, why),

    async mayBeChangedByHand({ sessionKey, startSeq }): Promise<boolean> {
      const recent = await events.latest(sessionKey, ['person.step', 'recording.step'], eventsRemembered);
      return handStepsAfter(recent, startSeq).some((step) => sendsWrite(step) || soundsFinal(step.action));
    },
    async dropPictures({ id }): Promise<void> {
      await store.runs.update(id, (run) => ({
        ...run,
        steps: run.steps.map((step) => ({ ...step, frameId: undefined, after: undefined })),
      }));
      await store.frames.removeOf(id);
    },
  };
}
