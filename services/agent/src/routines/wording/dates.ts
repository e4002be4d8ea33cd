/** Dates as people and sites write them. A day itself is always an ISO date, such as `2027-03-14`. */
import { format } from 'date-fns/format';
import { isValid } from 'date-fns/isValid';
import { parseISO } from 'date-fns/parseISO';
import type { Span } from './tokens.ts';

export type DateOrder = 'dmy' | 'mdy';

/** One way to read a written date. It may name no day that exists. */
export interface DateReading {
  day: number;
  month: number;
  /** Below 100 if the century was left out. */
  year?: number;
  /** From 0 for Sunday. */
  weekday?: number;
  /** Absent if the year comes first. */
  order?: DateOrder;
  /** The date-fns pattern that spells other days in the same way. */
  format: string;
}

export interface WrittenDate extends Span {
  /** Its month is a number. */
  numeric: boolean;
  readings: DateReading[];
}

const months = 'january february march april may june july august september october november december'.split(' ');
const weekdays = 'sunday monday tuesday wednesday thursday friday saturday'.split(' ');

function anyOf(names: string[], more: string): string {
  return `(?:${[...names, more, ...names.map((name) => name.slice(0, 3))].join('|')})(?!\\p{L})`;
}

export const weekdayName = anyOf(weekdays, 'tues|weds|thurs?');
const monthName = anyOf(months, 'sept');
const day = String.raw`\d{1,2}(?:st|nd|rd|th)?`;
const year = String.raw`(?:\.?(?:,? {1,3}|[-/,])?\d{4}|[-/]\d\d|,? '?\d\d$)?`;
const shapes = [
  String.raw`(?<ymd>\d{4}(?:[-/.]|年)\d{1,2}(?:[-/.]|月)\d{1,2}日?)`,
  String.raw`(?<dmy>${day}(?: of |\.? {1,3}|[-/.])?${monthName}${year})`,
  String.raw`(?<mdy>${monthName}(?: the |\.? {1,3}|[-/])${day}${year})`,
  String.raw`(?<!\d[./])(?<digits>\d{1,2}(?<mark>[-/.]| / |\. )\d{1,2}\k<mark>(?:\d{4}|\d\d)|\d{1,2}/\d{1,2})(?![./]\d)`,
];
const datePattern = new RegExp(
  String.raw`(?<![\p{L}\p{N}])(?<weekday>${weekdayName}\.?,? (?:the )?)?(?:${shapes.join('|')})(?=T\d|[^\p{L}\p{N}]|$)`,
  'giu',
);

function placeOf(word: string, names: string[]): number {
  return names.findIndex((name) => word.length >= 3 && name.startsWith(word.toLowerCase().replace('weds', 'wed')));
}

export function weekdayOf(word: string): number {
  return placeOf(word, weekdays);
}

/** From 1, or 0 if it names no month. */
export function monthOf(word: string): number {
  return placeOf(word, months) + 1;
}

/** `roles` says what the numbers and the month's name stand for, in order. */
function readAs(text: string, roles: DateOrder | 'ymd', numeric: boolean): DateReading {
  const pieces = text.match(/\d+(?:st|nd|rd|th)?|[a-z]+|[^\da-z]+/gi) ?? [];
  // 14/11/2027 does not show whether the site writes 03 or 3. Among numbers alone, most write 03.
  const padded = !pieces.some((piece) => /^\d$/.test(piece)) && (numeric || /\d-[a-z]/i.test(text));
  const reading: DateReading = { day: 0, month: 0, format: '', order: roles === 'ymd' ? undefined : roles };
  const waiting = [...roles];
  for (const piece of pieces) {
    const number = parseInt(piece);
    const width = piece.startsWith('0') || padded ? 2 : 1;
    if (weekdayOf(piece) >= 0) {
      reading.weekday = weekdayOf(piece);
      reading.format += /day$/i.test(piece) ? 'EEEE' : 'EEE';
    } else if (monthOf(piece) > 0) {
      waiting.shift();
      reading.month = monthOf(piece);
      reading.format += months.includes(piece.toLowerCase()) && !/\d-[a-z]/i.test(text) ? 'MMMM' : 'MMM';
    } else if (Number.isNaN(number)) {
      reading.format += /[a-z]/i.test(piece) ? `'${piece}'` : piece.replaceAll("'", "''");
    } else if (waiting[0] === 'd') {
      waiting.shift();
      reading.day = number;
      reading.format += /\D/.test(piece) ? 'do' : 'd'.repeat(width);
    } else if (waiting.shift() === 'm') {
      reading.month = number;
      reading.format += 'M'.repeat(width);
    } else {
      reading.year = number;
      reading.format += 'y'.repeat(piece.length);
    }
  }
  return reading;
}

export function findDates(text: string): WrittenDate[] {
  return Array.from(text.matchAll(datePattern), ({ 0: written, index, groups = {} }): WrittenDate => {
    const numeric = Boolean(groups.ymd ?? groups.digits);
    const named = (['ymd', 'dmy', 'mdy'] as const).filter((shape) => groups[shape]);
    const roles = named.length > 0 ? named : (['dmy', 'mdy'] as const);
    const readings = roles.map((each) => readAs(written, each, numeric));
    // Those who write dates with dots put the day first.
    const dotted = groups.mark?.includes('.') && (readings[0]?.month ?? 0) <= 12;
    return { start: index, end: index + written.length, numeric, readings: dotted ? readings.slice(0, 1) : readings };
  });
}

/** The date that is the whole of the text. */
export function wholeDate(text: string): WrittenDate | undefined {
  const [date] = text.length < 60 ? findDates(text) : [];
  return date?.start === 0 && date.end === text.length ? date : undefined;
}

export function isDay(text: string): boolean {
  return /^\d{4}-\d\d-\d\d$/.test(text) && isValid(parseISO(text));
}

export function spellDay(iso: string, pattern: string): string {
  return format(parseISO(iso), pattern);
}

export function yearOf(iso: string): number {
  return parseInt(iso);
}

/** The day that it names, if there is one. `near` stands in for a missing year, and chooses a missing century. */
export function dayOf({ day, month, year }: DateReading, near: number): string | undefined {
  const full = year === undefined ? near : year < 100 ? year + Math.round((near - year) / 100) * 100 : year;
  const iso = [full, month, day].map((part) => String(part).padStart(2, '0')).join('-');
  return isDay(iso) ? iso : undefined;
}

/** The readings of a written date by which it is this day. */
export function readingsFor({ readings }: WrittenDate, iso: string): DateReading[] {
  return readings.filter((reading) => dayOf(reading, yearOf(iso)) === iso);
}

/** In “14 to 16 March”, one end is a bare day. This is that end in full, given the other. */
export function completeRangeEnd(bare: string, otherEnd: string, side: 'start' | 'end'): string | undefined {
  const other = wholeDate(otherEnd.replace(/^the /i, ''));
  const [reading] = other && !other.numeric ? other.readings : [];
  const number = parseInt(new RegExp(`^(?:the )?(${day})$`, 'i').exec(bare)?.[1] ?? '');
  if (!reading || !(side === 'start' ? number < reading.day : number > reading.day)) return undefined;
  return [number, months[reading.month - 1], reading.year ?? ''].join(' ').trim();
}

/** What stands between the ends of a range. */
export const rangeJoint = /^(?:(?:to|until|till|through|and)(?: the)?|[-–])$/;

/** The year that one end of a range takes from the other, as in “30 March to 2 April 2028”. */
export function yearFromRange(end: string, otherEnd: string, side: 'start' | 'end'): number | undefined {
  const [own, other] = [end, otherEnd].map((text) => {
    const date = wholeDate(text.replace(/^the /i, ''));
    return date && !date.numeric ? date.readings[0] : undefined;
  });
  if (!own || own.year !== undefined || other?.year === undefined || other.year < 1000) return undefined;
  const order = own.month - other.month || own.day - other.day;
  return other.year + (side === 'start' ? -Number(order > 0) : Number(order < 0));
}
