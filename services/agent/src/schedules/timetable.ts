import { ProblemError } from '@watch-and-learn/contracts';
import { Cron } from 'croner';
import cronstrue from 'cronstrue';

function refusal(cron: string, why: string): ProblemError {
  return new ProblemError('invalid_schedule', `“${cron}” ${why}`);
}

/** The times at which a cron expression falls due in one time zone. */
export class Timetable {
  readonly #expression: string;
  readonly #cron: Cron;

  constructor(expression: string, timeZone: string) {
    this.#expression = expression;
    // The library would take text with a colon for a single date.
    if (expression.includes(':') || (!expression.startsWith('@') && expression.split(/\s+/).length !== 5)) {
      const fields = 'minute, hour, day of the month, month and day of the week';
      throw refusal(expression, `needs five fields: ${fields}, as in 0 9 * * 1-5. Once a minute is the most.`);
    }
    try {
      this.#cron = new Cron(expression, { timezone: timeZone, mode: '5-part', fixedTimeRule: 'no-wildcard' });
    } catch (error) {
      throw refusal(expression, `is not a cron expression. ${(error as Error).message.replace(/^\w+: /, '')}`);
    }
  }

  get words(): string {
    return cronstrue.toString(this.#expression, { use24HourTimeFormat: true, throwExceptionOnParseError: false });
  }

  after(moment: number): string {
    const next = this.#cron.nextRun(new Date(moment));
    if (!next) throw refusal(this.#expression, 'never falls due: no calendar has such a day.');
    return next.toISOString();
  }

  /** `first`, and those that follow it. */
  from(first: string, count: number): string[] {
    return count > 1 ? [first, ...this.from(this.after(Date.parse(first)), count - 1)] : [first];
  }

  /** The last time up to `now`, given one that is. It halves the span, since a month can hold 44,000 of them. */
  latest(known: string, now: number): string {
    let [found, limit] = [Date.parse(known), now];
    while (Date.parse(this.after(found)) <= now) {
      const middle = Math.floor((found + limit) / 2);
      const next = Date.parse(this.after(middle));
      if (next <= now) found = next;
      else limit = middle;
    }
    return new Date(found).toISOString();
  }
}
