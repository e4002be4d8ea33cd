import { add } from 'date-fns/add';
import { addDays } from 'date-fns/addDays';
import { formatISO } from 'date-fns/formatISO';
import { getISODay } from 'date-fns/getISODay';
import { parseISO } from 'date-fns/parseISO';
import { weekdayName, weekdayOf } from './dates.ts';
import { numberWords } from './english.ts';
import type { Span } from './tokens.ts';

export interface RelativeDate extends Span {
  /** Two, where people differ on what the words mean. */
  days: string[];
}

const offsets = new Map(Object.entries({ yesterday: -1, today: 0, tonight: 0, tomorrow: 1 }));
const amount = String.raw`(?<count>\d{1,3}|a|${numberWords.join('|')}) (?<unit>day|week|month|year)s?`;
const relativePattern = new RegExp(
  [
    String.raw`(?<further>(?:the )?day (?:after(?= tom)|before(?= yes)) )?(?<word>${[...offsets.keys()].join('|')})`,
    String.raw`(?<ahead>in )?${amount}(?:(?<ago> ago)|(?<hence> from (?:now|today)))?`,
    String.raw`(?:(?<which>this coming|this|next|last) )?(?<weekday>${weekdayName})(?: (?<week>this|next|last) week)?`,
  ]
    .map((shape) => String.raw`\b${shape}\b`)
    .join('|'),
  'giu',
);

/** Days from today. Weeks begin on Monday. */
function daysToWeekday(today: Date, weekday: number, which?: string, week?: string): number[] {
  const inThisWeek = (weekday || 7) - getISODay(today);
  if (week) return [inThisWeek + (week === 'next' ? 7 : week === 'last' ? -7 : 0)];
  const coming = inThisWeek > 0 ? inThisWeek : inThisWeek + 7;
  if (which === 'next') return [coming, inThisWeek + 7];
  if (which === 'last') return [inThisWeek < 0 ? inThisWeek : inThisWeek - 7];
  if (inThisWeek !== 0 || which === 'this coming') return [coming];
  return which === 'this' ? [0] : [0, 7];
}

function datesFor(words: Record<string, string | undefined>, today: Date): Date[] {
  const { further, word, ahead, count = '', unit, ago, hence, which, weekday, week } = words;
  if (word) return [addDays(today, (offsets.get(word) ?? 0) * (further ? 2 : 1))];
  if (weekday) return daysToWeekday(today, weekdayOf(weekday), which, week).map((days) => addDays(today, days));
  if (!ahead && !ago && !hence) return [];
  const number = count === 'a' ? 1 : numberWords.includes(count) ? numberWords.indexOf(count) : Number(count);
  return [add(today, { [`${unit}s`]: ago ? -number : number })];
}

/** Such as “tomorrow”, “next Friday” and “in two weeks”. */
export function findRelativeDates(text: string, today: string): RelativeDate[] {
  return [...text.matchAll(relativePattern)].flatMap(({ 0: written, index, groups = {} }) => {
    const words = Object.entries<string | undefined>(groups).map(
      ([name, word]) => [name, word?.toLowerCase()] as const,
    );
    const dates = datesFor(Object.fromEntries(words), parseISO(today));
    const days = [...new Set(dates.map((date) => formatISO(date, { representation: 'date' })))];
    return days.length > 0 ? [{ start: index, end: index + written.length, days }] : [];
  });
}

/** The day at that moment, by default now, in a time zone, by default this machine's. */
export function dayIn(timeZone: string | undefined, moment: string | number = Date.now()): string {
  return new Intl.DateTimeFormat('sv', { timeZone }).format(new Date(moment));
}
