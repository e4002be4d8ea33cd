/** How a stored schedule changes. Each result is written in one atomic step. */
import { scheduleLimits, type StoredOccurrence, type StoredSchedule } from '@watch-and-learn/contracts';
import { derivedId } from '../derived-id.ts';
import { Timetable } from './timetable.ts';

const retryMilliseconds = 15_000;

export type Verdict = Pick<StoredOccurrence, 'status' | 'reason' | 'runId' | 'batchId'>;

export function notStarted(code: NonNullable<Verdict['reason']>['code'], message: string): Verdict {
  return { status: 'not_started', reason: { code, message } };
}

export function lastStarted({ occurrences }: StoredSchedule): StoredOccurrence | undefined {
  return occurrences.find(({ status }) => status === 'started');
}

export function isStarting({ status }: StoredOccurrence): boolean {
  return status === 'starting';
}

/** While anything is left to do, some replica comes back to it, whatever becomes of this one. */
function withWakeAt(schedule: StoredSchedule, now: number): StoredSchedule {
  const isUnfinished = schedule.unreported.length > 0 || schedule.occurrences.some(isStarting);
  const retryAt = isUnfinished ? new Date(now + retryMilliseconds).toISOString() : undefined;
  return { ...schedule, wakeAt: [retryAt, schedule.nextAt].toSorted()[0] };
}

/** Counts afresh from `now`: what fell due under other terms, or during a pause, is not made up for. */
export function reckoned(schedule: StoredSchedule, now: number): StoredSchedule {
  const nextAt = schedule.paused ? undefined : new Timetable(schedule.cron, schedule.timeZone).after(now);
  return withWakeAt({ ...schedule, nextAt }, now);
}

export function withOccurrence(schedule: StoredSchedule, added: StoredOccurrence, now: number): StoredSchedule {
  // A replica whose clock is behind can reckon a time that has been taken already.
  if (schedule.occurrences.some(({ id }) => id === added.id)) return withWakeAt(schedule, now);
  const occurrences = [added, ...schedule.occurrences].filter(
    (each, index) => index < scheduleLimits.keptOccurrences || each === lastStarted(schedule) || isStarting(each),
  );
  const unreported = added.status === 'not_started' ? [...schedule.unreported, added.id] : schedule.unreported;
  return withWakeAt({ ...schedule, occurrences, unreported }, now);
}

/** Takes what has fallen due. Of several, only the latest may start, and one entry stands for the rest. */
export function withDue(schedule: StoredSchedule, now: number): StoredSchedule {
  const { id, cron, timeZone, nextAt } = schedule;
  if (!nextAt || Date.parse(nextAt) > now) return schedule;
  const dueAt = new Timetable(cron, timeZone).latest(nextAt, now);
  let taken = reckoned(schedule, now);
  if (dueAt !== nextAt) {
    const missed = notStarted('missed', 'Watch and Learn was not running then, nor at any time before the next entry.');
    taken = withOccurrence(taken, { id: derivedId(nextAt, id), dueAt: nextAt, ...missed }, now);
  }
  return withOccurrence(taken, { id: derivedId(dueAt, id), dueAt, status: 'starting' }, now);
}

export function inTimeZone(schedule: StoredSchedule, timeZone: string, now: number): StoredSchedule {
  return schedule.timeZone === timeZone ? schedule : reckoned({ ...withDue(schedule, now), timeZone }, now);
}

export function withVerdict(schedule: StoredSchedule, id: string, verdict: Verdict, now: number): StoredSchedule {
  const current = schedule.occurrences.find((each) => each.id === id);
  // That it started is a fact, whatever another replica has concluded meanwhile.
  if (!current || (!isStarting(current) && verdict.status !== 'started')) return schedule;
  const code = verdict.status === 'not_started' ? verdict.reason?.code : undefined;
  const isNews = code !== undefined && code !== 'paused' && code !== 'owner_disabled';
  return withWakeAt(
    {
      ...schedule,
      occurrences: schedule.occurrences.map((each) =>
        each === current ? { ...each, reason: undefined, ...verdict } : each,
      ),
      unreported: isNews ? [...schedule.unreported, id] : schedule.unreported,
      ...(code === 'routine_gone' && { paused: true, pausedBecause: code, nextAt: undefined }),
    },
    now,
  );
}

export function withReported(schedule: StoredSchedule, ids: string[], now: number): StoredSchedule {
  return withWakeAt({ ...schedule, unreported: schedule.unreported.filter((id) => !ids.includes(id)) }, now);
}
