import type { DateContext, Parameter } from '@watch-and-learn/contracts';
import { quote } from '../step-summary.ts';
import { type DateOrder, dayOf, type DateReading, isDay, spellDay, wholeDate, yearOf } from './dates.ts';
import { findRelativeDates, type RelativeDate } from './relative-dates.ts';

/** A value in the form that runs hold it in, or why it cannot be used. */
export type Reading = { value: string } | { fault: string };

function tidy(text: string): string {
  return text
    .trim()
    .replace(/\s+/g, ' ')
    .replace(/^(?:on )?(?:the (?=\d))?/i, '');
}

function wholeRelativeDate(text: string, today: string): RelativeDate | undefined {
  const [date] = text.length < 60 ? findRelativeDates(text, today) : [];
  return date?.start === 0 && date.end === text.length ? date : undefined;
}

/** True of 31 February too: it is meant as a date, and so is answered as one. */
export function looksLikeDate(text: string): boolean {
  return Boolean(wholeDate(tidy(text)) ?? wholeRelativeDate(tidy(text), '2000-01-01'));
}

/** English without a region is written both ways. */
export function orderInLanguage(language: string | undefined): DateOrder | undefined {
  if (!language || language === 'en') return undefined;
  const parts = new Intl.DateTimeFormat(language).formatToParts(0).map(({ type }) => type);
  const first = parts.find((type) => type !== 'literal');
  return first === 'day' ? 'dmy' : first === 'month' ? 'mdy' : undefined;
}

/** With no year, a routine taught with a day to come means the next such day, and one taught with a past day the last. */
function daysFor(reading: DateReading, example: string, { today, taughtOn }: DateContext): string[] {
  if (reading.year !== undefined) return [dayOf(reading, yearOf(isDay(example) ? example : today)) ?? []].flat();
  const around = [-1, 0, 1].flatMap((offset) => dayOf(reading, yearOf(today) + offset) ?? []);
  const [last, next] = [around.findLast((day) => day <= today), around.find((day) => day >= today)];
  if (example > taughtOn) return [next ?? []].flat();
  const away = (day = today): number => Math.abs(Date.parse(day) - Date.parse(today));
  // In March, “5 May” is hardly sure to mean last year's.
  if (example < taughtOn && last && (yearOf(last) === yearOf(today) || away(last) <= away(next))) return [last];
  return [last ?? [], next ?? []].flat();
}

function oneOf(text: string, found: string[]): Reading {
  const days = [...new Set(found)];
  const [value] = days;
  if (value === undefined) return { fault: `There is no such date as ${quote(text)}.` };
  if (days.length === 1) return { value };
  return { fault: `${quote(text)} could be ${days.map((day) => spellDay(day, 'd MMMM yyyy')).join(' or ')}.` };
}

/** Where the site's order of day and month is not known, only a date written as the site takes it can be passed on. */
function asTheSiteTakesIt(text: string, example: string): Reading {
  const readings = wholeDate(text)?.readings ?? [];
  const shape = (date: string): string => date.replace(/\d{4}/, 'y').replace(/\d+/g, 'n');
  if (shape(text) === shape(example) && readings.some((reading) => dayOf(reading, 2000))) return { value: text };
  return {
    fault:
      `${quote(text)} cannot be typed for you: this routine was taught with ${quote(example)}, which does not show ` +
      'whether the site puts the day or the month first. Write the date just as the site takes it.',
  };
}

export function readDate(given: string, { example = '', dateOrder }: Parameter, context: DateContext): Reading {
  const text = tidy(given);
  if (dateOrder === 'unknown') return asTheSiteTakesIt(text, example);
  const relative = wholeRelativeDate(text, context.today);
  if (relative) return oneOf(text, relative.days);
  const written = wholeDate(text);
  if (!written) return { fault: `${quote(text)} is not a date, such as 14 March 2027 or 2027-03-14.` };

  const isLongAgo = yearOf(example) < yearOf(context.taughtOn) - 1;
  if (isLongAgo && written.readings[0]?.year === undefined) return { fault: `${quote(text)} needs a year.` };
  const possible = written.readings.filter((reading) => daysFor(reading, example, context).length > 0);
  const usual = possible.filter(({ order }) => order === (dateOrder ?? context.order));
  const days = (usual.length > 0 ? usual : possible).flatMap((reading) => daysFor(reading, example, context));
  const { weekday } = written.readings[0] ?? {};
  const fitting = days.filter((day) => weekday === undefined || Number(spellDay(day, 'i')) % 7 === weekday);
  if (days[0] && fitting.length === 0) {
    return { fault: `${quote(text)} names the wrong weekday: ${spellDay(days[0], "d MMMM yyyy 'is a' EEEE")}.` };
  }
  return oneOf(text, fitting);
}
