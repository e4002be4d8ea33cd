import type { DateContext, Parameter } from '@watch-and-learn/contracts';
import { quote } from '../routines/step-summary.ts';
import { type DateOrder, dayOf, wholeDate } from '../routines/wording/dates.ts';
import { readDate, type Reading } from '../routines/wording/read-date.ts';

const timeOfDay = /[T ]\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?$/i;
const aLeapYear = 2000;

const orderInWords = { dmy: 'the day first', mdy: 'the month first' };

/** The orders in which a date written in numbers names a day: none for other dates, and two if it can be read both ways. */
export function ordersOf(text: string): DateOrder[] {
  const date = wholeDate(text.trim().replace(timeOfDay, ''));
  const possible = date?.numeric ? date.readings.filter((reading) => dayOf(reading, aLeapYear)) : [];
  return possible.some(({ day, month }) => day === month) ? [] : possible.flatMap(({ order }) => order ?? []);
}

/**
 * One column is read in one order. 25/12/2027 anywhere in it settles 03/04/2027, whatever the site's own order is.
 * `shown` has the orders that its dates show in this way.
 */
export function readDateCell(
  text: string,
  parameter: Parameter,
  dates: DateContext,
  shown: Set<DateOrder>,
  asked?: DateOrder,
): Reading {
  const day = text.trim().replace(timeOfDay, '');
  if (parameter.dateOrder === 'unknown') return readDate(day, parameter, dates);
  const orders = ordersOf(text);
  if (asked && orders.length > 0 && !orders.includes(asked)) {
    return { fault: `${quote(text)} is not a date with ${orderInWords[asked]}.` };
  }
  const [order] = asked ? [asked] : shown.size === 1 ? shown : [];
  const reading = readDate(day, { ...parameter, dateOrder: order }, { ...dates, order: undefined });
  if ('value' in reading || orders.length < 2 || order) return reading;
  return { fault: `${reading.fault} Say which comes first (dateOrder), or write dates as 2027-03-14.` };
}
