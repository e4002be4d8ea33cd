import type { Background } from '../background.ts';
import { Jobs, type JobsParts } from './jobs.ts';
import { Scheduler, type SchedulerParts } from './scheduler.ts';
import { Schedules } from './schedules.ts';

const tickMilliseconds = 2000;

export interface Scheduling {
  schedules: Schedules;
  scheduler: Scheduler;
  /** Nothing starts by itself before this, or after `stopping`. */
  startSchedules: (stopping: AbortSignal) => void;
}

export function createScheduling(
  parts: JobsParts & Omit<SchedulerParts, 'jobs'> & { background: Background },
): Scheduling {
  const jobs = new Jobs(parts);
  const scheduler = new Scheduler({ ...parts, jobs });
  return {
    schedules: new Schedules({ ...parts, stored: parts.store.schedules, jobs, scheduler }),
    scheduler,
    startSchedules: (stopping) =>
      parts.background.every(tickMilliseconds, 'start scheduled runs', () => scheduler.tendAll(Date.now(), stopping))(),
  };
}
