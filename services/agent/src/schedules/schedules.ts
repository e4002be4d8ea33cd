import {
  type CreateScheduleRequest,
  type EditScheduleRequest,
  type List,
  type ListQuery,
  type Occurrence,
  ProblemError,
  type Schedule,
  scheduleLimits,
  type ScheduleQuery,
  type ScheduleTimes,
  type StoredSchedule,
} from '@watch-and-learn/contracts';
import { v7 as uuid } from 'uuid';
import type { Bus } from '../bus/bus.ts';
import { OneAtATime } from '../bus/one-at-a-time.ts';
import { pageOf } from '../list-pages.ts';
import type { Library } from '../routines/library.ts';
import type { Collection } from '../store/store.ts';
import type { Jobs } from './jobs.ts';
import type { Scheduler } from './scheduler.ts';
import { Timetable } from './timetable.ts';
import { inTimeZone, isStarting, reckoned, withDue, withOccurrence } from './transitions.ts';

const timesShown = 5;
/** A week of a daily schedule, since “Monday” names one day on every day but Monday. */
const timesChecked = 7;

interface SchedulesParts {
  stored: Collection<StoredSchedule>;
  bus: Bus;
  library: Pick<Library, 'get'>;
  jobs: Jobs;
  scheduler: Scheduler;
}

function missing(id: string): ProblemError {
  return new ProblemError('not_found', `There is no schedule ${id}.`);
}

/** What people ask of their schedules. */
export class Schedules {
  readonly #parts: SchedulesParts;
  /** One at a time, so that a burst cannot pass the limit. */
  readonly #additions: OneAtATime;

  constructor(parts: SchedulesParts) {
    this.#parts = parts;
    this.#additions = new OneAtATime(parts.bus, 'add-schedule');
  }

  async owned(ownerId: string, id: string): Promise<StoredSchedule> {
    const schedule = await this.#parts.stored.get(id);
    if (schedule?.ownerId !== ownerId) throw missing(id);
    return schedule;
  }

  async list(ownerId: string, query: ScheduleQuery): Promise<List<Schedule>> {
    const all = await this.#parts.stored.find({ where: { ownerId }, newestFirst: true });
    const wanted = all.filter(
      ({ routineId, source }) => !query.routineId || [routineId, source?.routineId].includes(query.routineId),
    );
    const { items, next } = pageOf(wanted, query);
    return { items: await Promise.all(items.map((schedule) => this.shown(schedule))), next };
  }

  async occurrences({ occurrences }: StoredSchedule, query: ListQuery): Promise<List<Occurrence>> {
    const { items, next } = pageOf(occurrences, query);
    return { items: await Promise.all(items.map((each) => this.#parts.scheduler.followed(each))), next };
  }

  async times(ownerId: string, cron: string): Promise<ScheduleTimes> {
    const timeZone = await this.#parts.scheduler.timeZoneOf(ownerId);
    const timetable = new Timetable(cron, timeZone);
    return { words: timetable.words, timeZone, nextTimes: timetable.from(timetable.after(Date.now()), timesShown) };
  }

  async shown(schedule: StoredSchedule): Promise<Schedule> {
    const { library, jobs, scheduler } = this.#parts;
    const { ownerId, nextAt, wakeAt, occurrences, unreported, ...fields } = schedule;
    const timetable = new Timetable(schedule.cron, schedule.timeZone);
    const problem = await jobs.check(schedule, [nextAt ?? timetable.after(Date.now())]).catch((error: unknown) => {
      if (error instanceof ProblemError) return error.message;
      throw error;
    });
    return {
      ...fields,
      words: timetable.words,
      nextTimes: nextAt ? timetable.from(nextAt, timesShown) : [],
      routineDescription: (await library.get(ownerId, schedule.routineId))?.description,
      sourceDescription: schedule.source && (await library.get(ownerId, schedule.source.routineId))?.description,
      problem: problem ?? undefined,
      latest: occurrences[0] && (await scheduler.followed(occurrences[0])),
    };
  }

  async create(ownerId: string, routineId: string, request: CreateScheduleRequest): Promise<StoredSchedule> {
    const { stored, scheduler } = this.#parts;
    const createdAt = new Date().toISOString();
    const timeZone = await scheduler.timeZoneOf(ownerId);
    const schedule = reckoned(
      {
        ...request,
        id: uuid(),
        ownerId,
        routineId,
        timeZone,
        occurrences: [],
        unreported: [],
        createdAt,
        updatedAt: createdAt,
      },
      Date.now(),
    );
    await this.#check(schedule);
    await this.#additions.do(async () => {
      if ((await stored.count({ ownerId })) >= scheduleLimits.perUser) {
        throw new ProblemError(
          'too_many_schedules',
          `A user may have ${scheduleLimits.perUser} schedules. Delete one first.`,
        );
      }
      await stored.insert(schedule);
    });
    return schedule;
  }

  async edit(schedule: StoredSchedule, request: EditScheduleRequest): Promise<StoredSchedule> {
    const fields = Object.fromEntries(Object.entries(request).map(([name, value]) => [name, value ?? undefined]));
    // One that cannot start can still be paused and renamed.
    const needsCheck = Object.entries(request).some(([name, value]) => (name === 'paused' ? !value : name !== 'name'));
    if (needsCheck) await this.#check({ ...schedule, ...fields });

    return this.#change(schedule.id, (current) => {
      const now = Date.now();
      const edited: StoredSchedule = { ...withDue(current, now), ...fields, updatedAt: new Date(now).toISOString() };
      if (!edited.paused) edited.pausedBecause = undefined;
      return edited.cron === current.cron && edited.paused === current.paused ? edited : reckoned(edited, now);
    });
  }

  /** Works while it is paused too, and leaves its times as they are. */
  async runNow(schedule: StoredSchedule): Promise<Occurrence> {
    const { jobs, scheduler } = this.#parts;
    const now = Date.now();
    const added = { id: uuid(), dueAt: new Date(now).toISOString(), byHand: true, status: 'starting' as const };
    await jobs.check(schedule, [added.dueAt]);
    const isRunning = await scheduler.isRunning(schedule);
    await this.#change(schedule.id, (current) => {
      if (isRunning || current.occurrences.some(isStarting)) {
        throw new ProblemError(
          'schedule_busy',
          'This schedule is running already. Wait for that to finish, or stop it.',
        );
      }
      return withOccurrence(current, added, now);
    });
    await scheduler.tend(schedule.id, now);
    const { occurrences } = await this.owned(schedule.ownerId, schedule.id);
    return scheduler.followed(occurrences.find(({ id }) => id === added.id) ?? added);
  }

  /** What it has started goes on. */
  remove({ id }: StoredSchedule): Promise<void> {
    return this.#parts.stored.remove({ id });
  }

  async followTimeZone(ownerId: string): Promise<void> {
    const { stored, scheduler } = this.#parts;
    const timeZone = await scheduler.timeZoneOf(ownerId);
    for (const { id } of await stored.find({ where: { ownerId, timeZone: { not: timeZone } } })) {
      await stored.update(id, (schedule) => inTimeZone(schedule, timeZone, Date.now()));
    }
  }

  #check(schedule: StoredSchedule): Promise<void> {
    const timetable = new Timetable(schedule.cron, schedule.timeZone);
    return this.#parts.jobs.check(schedule, timetable.from(timetable.after(Date.now()), timesChecked));
  }

  async #change(id: string, change: (schedule: StoredSchedule) => StoredSchedule): Promise<StoredSchedule> {
    const changed = await this.#parts.stored.update(id, change);
    if (!changed) throw missing(id);
    return changed;
  }
}
