import type { Target } from '@watch-and-learn/contracts';
import { ActionFailure } from '../../../action-failure.ts';
import { type Month, monthInWords, parseDate } from '../../../page/calendar/months.ts';
import { type Attempt, patience, pause, restClock } from '../attempt.ts';
import type { Located } from '../locate.ts';
import { askFrames, isLoading, located, longestSearch, mayTurnPages, runErrand } from './errands.ts';

/** How long a calendar at rest gets to turn, to open a day, or to be the only one on show. */
const turnPatience = 1500;
const loadPatience = 10_000;

/** Turns the calendar to the target's month. The number alone is never enough: every month has it. */
export async function locateDay(target: Target, attempt: Attempt): Promise<Located> {
  const { date } = target;
  if (date === undefined) {
    const message = 'This calendar did not show its year when the step was taught, so the day could be in any month.';
    throw new ActionFailure('target_ambiguous', message);
  }
  const wanted = parseDate(date);
  if (!wanted) throw new ActionFailure('invalid_action', `"${date}" is not a date.`);
  const missing = (reason: string): ActionFailure =>
    new ActionFailure('target_not_found', `Could not find ${date} in a calendar on ${attempt.page.url()}. ${reason}`);
  const began = Date.now();
  let rested = restClock(attempt, attempt.previousAt);
  const left = new Set<Month>();
  let turnedAt = 0;
  for (;;) {
    const [finding, rival] = await askFrames(attempt, (world) =>
      world.call('findDay', target, wanted.month, wanted.day),
    );
    const loading = Date.now() - turnedAt < loadPatience && isLoading(attempt, turnedAt);
    if (loading) rested = restClock(attempt, attempt.previousAt);
    const rest = rested();
    const givesUp = rest > turnPatience;
    if (!finding) {
      if (rest > patience) throw missing('No calendar is open whose month can be read.');
    } else if (rival || 'tied' in finding) {
      if (givesUp) throw new ActionFailure('target_ambiguous', `More than one calendar could be the one for ${date}.`);
    } else if ('closed' in finding) {
      if (givesUp)
        throw new ActionFailure('target_blocked', `Found ${date} in the calendar, but that day is disabled.`);
    } else if ('day' in finding) {
      // Which days are free may still be on its way.
      const day = loading ? undefined : await located({ world: finding.world, handle: finding.day }, attempt);
      if (day) return day;
    } else {
      const { world, shown, move } = finding;
      if (!mayTurnPages(attempt) || Date.now() - began > longestSearch || givesUp) {
        throw missing(`The calendar went no further than ${monthInWords(shown)}.`);
      }
      const at = Date.now();
      // A month that has been left before has not turned yet, or the calendar goes in circles.
      if (move && !left.has(shown) && (await runErrand({ world, handle: move.handle }, move, attempt))) {
        left.add(shown);
        turnedAt = at;
        rested = restClock(attempt, attempt.previousAt);
        attempt.turned?.(at);
        continue;
      }
    }
    await pause(attempt, attempt.signal);
  }
}
