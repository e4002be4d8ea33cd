import type { Contents } from '../store/store.ts';
import { isStarting, notStarted } from './transitions.ts';

const interrupted = notStarted('paused', 'It was about to start when the backup was made.');

/** What ran after the backup is not in it, and the installation that it came from may be running still. */
export async function pauseRestoredSchedules({ schedules }: Contents): Promise<void> {
  for (const { id } of await schedules.find({ where: {} })) {
    await schedules.update(id, (schedule) => ({
      ...schedule,
      paused: true,
      pausedBecause: schedule.paused ? schedule.pausedBecause : 'restored',
      nextAt: undefined,
      wakeAt: undefined,
      occurrences: schedule.occurrences.map((each) => (isStarting(each) ? { ...each, ...interrupted } : each)),
      unreported: [],
    }));
  }
}
