import {
  isBatchAtRest,
  isRunOver,
  type Occurrence,
  ProblemError,
  type StoredOccurrence,
  type StoredSchedule,
} from '@watch-and-learn/contracts';
import type { Logger } from 'pino';
import type { Users } from '../accounts/users.ts';
import type { Bus } from '../bus/bus.ts';
import { withLease } from '../bus/lease.ts';
import type { UserPreferences } from '../preferences/user-preferences.ts';
import type { Store } from '../store/store.ts';
import type { Jobs } from './jobs.ts';
import {
  inTimeZone,
  isStarting,
  lastStarted,
  notStarted,
  type Verdict,
  withDue,
  withReported,
  withVerdict,
} from './transitions.ts';

export interface SchedulerParts {
  store: Store;
  bus: Bus;
  users: Pick<Users, 'get'>;
  preferences: Pick<UserPreferences, 'of'>;
  jobs: Jobs;
  /** Must be harmless to repeat. */
  reportNotStarted: (schedule: StoredSchedule, occurrence: Occurrence) => Promise<void>;
  log: Logger;
}

/**
 * Starts what is due. One write takes an occurrence, and its run or batch has the occurrence's id, so any replica can
 * repeat any part of this. The lease only spares them the trouble.
 */
export class Scheduler {
  readonly #parts: SchedulerParts;

  constructor(parts: SchedulerParts) {
    this.#parts = parts;
  }

  async timeZoneOf(ownerId: string): Promise<string> {
    return (await this.#parts.preferences.of(ownerId)).timeZone ?? 'UTC';
  }

  async tendAll(now: number, stopping?: AbortSignal): Promise<void> {
    const { store, log } = this.#parts;
    for (const { id } of await store.schedules.find({
      where: { wakeAt: { before: new Date(now + 1).toISOString() } },
    })) {
      if (stopping?.aborted) return;
      await this.tend(id, now).catch((err: unknown) =>
        log.error({ err, scheduleId: id }, 'Could not tend a schedule.'),
      );
    }
  }

  async tend(id: string, now: number): Promise<void> {
    const { store, bus, reportNotStarted } = this.#parts;
    const change = (how: (schedule: StoredSchedule) => StoredSchedule): Promise<StoredSchedule | undefined> =>
      store.schedules.update(id, how);

    await withLease(bus, `schedule:${id}`, async () => {
      let schedule = await change((current) => withDue(current, now));
      for (const occurrence of schedule?.occurrences.filter(isStarting).reverse() ?? []) {
        if (!schedule) return;
        const verdict = await this.#start(schedule, occurrence, now);
        schedule = await change((current) => withVerdict(current, occurrence.id, verdict, now));
      }
      if (!schedule) return;
      const { unreported, occurrences, ownerId } = schedule;
      for (const occurrence of occurrences) {
        if (unreported.includes(occurrence.id)) await reportNotStarted(schedule, occurrence);
      }
      // Makes up for a crash between a change of time zone and the schedules' hearing of it.
      const timeZone = await this.timeZoneOf(ownerId);
      await change((current) => inTimeZone(withReported(current, unreported, now), timeZone, now));
    });
  }

  /** With what has become of its run or batch. */
  async followed(occurrence: StoredOccurrence): Promise<Occurrence> {
    const { runs, batches } = this.#parts.store;
    const { runId, batchId } = occurrence;
    const work = runId ? await runs.get(runId) : batchId ? await batches.get(batchId) : undefined;
    return { ...occurrence, outcome: work?.status };
  }

  async isRunning(schedule: StoredSchedule): Promise<boolean> {
    const { runs, batches } = this.#parts.store;
    const { runId, batchId } = lastStarted(schedule) ?? {};
    const run = runId ? await runs.get(runId) : undefined;
    const batch = batchId ? await batches.get(batchId) : undefined;
    return Boolean((run && !isRunOver(run)) || (batch && !isBatchAtRest(batch)));
  }

  async #start(schedule: StoredSchedule, occurrence: StoredOccurrence, now: number): Promise<Verdict> {
    const { store, users, jobs, log } = this.#parts;
    const { id, dueAt, byHand, reason } = occurrence;
    if (await store.runs.get(id)) return { status: 'started', runId: id };
    const batch = await store.batches.get(id);
    // One that is locked was cut off while it was being stored.
    if (batch && !batch.locked) return { status: 'started', batchId: id };

    const owner = await users.get(schedule.ownerId);
    if (!owner || owner.disabled) return notStarted('owner_disabled', "Its owner's account was disabled.");
    if (schedule.paused && !byHand) return notStarted('paused', 'The schedule was paused before this could start.');
    if (now > Date.parse(dueAt) + schedule.lateMinutes * 60_000) {
      return reason ? { status: 'not_started', reason } : notStarted('missed', 'Watch and Learn was not running then.');
    }
    const earlier = schedule.occurrences.slice(schedule.occurrences.findIndex((each) => each.id === id) + 1);
    if (earlier.some(isStarting)) return notStarted('still_running', 'The one before was still waiting to start.');
    if (await this.isRunning(schedule)) return notStarted('still_running', 'The one before had not finished.');

    try {
      return { status: 'started', ...(await jobs.start(owner, schedule, occurrence)) };
    } catch (error) {
      const verdict = error instanceof ProblemError ? verdictOn(error) : undefined;
      if (verdict) return verdict;
      log.error({ err: error, scheduleId: schedule.id }, 'Could not start a scheduled run.');
      return {
        status: 'starting',
        reason: { code: 'internal', message: "Something failed. The service's log says what." },
      };
    }
  }
}

function verdictOn({ code, message }: ProblemError): Verdict | undefined {
  switch (code) {
    case 'too_many_sessions':
      return { status: 'starting', reason: { code: 'no_room', message } };
    case 'not_found':
      return notStarted('routine_gone', message);
    case 'invalid_arguments':
    case 'too_many_profiles':
      return notStarted('invalid_arguments', message);
    default:
      return undefined;
  }
}
