import type { Target } from '@watch-and-learn/contracts';
import { clickedElement, controlSelector } from '../controls.ts';
import { lineage } from '../dom.ts';
import { handleOf } from '../handles.ts';
import { descendantsOf } from '../lists/entries.ts';
import { looksDisabled } from '../lists/looks.ts';
import { similarity, tidy } from '../matching/words.ts';
import { cellLine, type Grid, isDayOfNamedMonth, languageOf, numberIn } from './grids.ts';
import { isoDate, isYear, type Month, monthNamed, monthsIn } from './months.ts';
import { type Calendar, choosersIn, findCalendars, isInHead, nameOfCalendar } from './widgets.ts';

const closedClass = /disabled|unavailable|unselectable|not-?allowed|blocked|booked|sold-?out|closed/i;
const chosenClass = /selected|active|current|today/i;

function dateIn({ root, days, month }: Grid, number: Element): string | undefined {
  const day = numberIn(number)!;
  if (days.includes(number)) return isoDate(month, day);
  if (!lineage(number).some((each) => each === root || each === root.closest('table'))) return undefined;
  // A greyed day of the month on either side.
  const isBefore = (days[0]!.compareDocumentPosition(number) & Node.DOCUMENT_POSITION_PRECEDING) !== 0;
  const isAfter = (days.at(-1)!.compareDocumentPosition(number) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
  return isBefore && day > 20 ? isoDate(month - 1, day) : isAfter && day < 15 ? isoDate(month + 1, day) : undefined;
}

function isPopup(calendar: Calendar, all: Calendar[]): boolean {
  return lineage(calendar.root)
    .slice(0, 3)
    .filter((each) => all.every((other) => other === calendar || !each.contains(other.root)))
    .some((each) => /absolute|fixed/.test(getComputedStyle(each).position));
}

export function dayOf(element: Element): Pick<Target, 'date' | 'calendar'> | undefined {
  if (element.querySelectorAll('*').length > 8) return undefined;
  // A price under the number is part of the day, but an event's link is a thing of its own.
  const cell = element.matches(controlSelector) ? element : (element.closest('td, [role=gridcell]') ?? element);
  const [number, ...others] = [cell, ...descendantsOf(cell)].filter(numberIn);
  if (!number || others.length > 1) return undefined;
  const calendars = findCalendars();
  for (const calendar of calendars) {
    const date = calendar.grids.map((grid) => dateIn(grid, number)).find(Boolean);
    if (!date) continue;
    const inline = calendars.filter((each) => !isPopup(each, calendars));
    if (!inline.includes(calendar)) return { date };
    return { date, calendar: inline.length > 1 ? nameOfCalendar(calendar) : '' };
  }
  // A calendar without a date: which month this is could not be read.
  const isUnread = !calendars.some(({ root }) => root.contains(number)) && isDayOfNamedMonth(number);
  return isUnread ? { calendar: '' } : undefined;
}

/** Its arrows, selects and heading, and the months and years that the heading opens. */
export function turnsCalendar(element: Element): boolean {
  const text = element.matches('select') ? '' : tidy(element.textContent);
  if (text.length > 30 || (element instanceof HTMLInputElement && !isYear(element.value) && element.type !== 'button'))
    return false;
  const language = languageOf(element);
  const isPeriod = (words: string): boolean => isYear(words) || monthNamed(words, language) !== undefined;
  const box = lineage(element)
    .slice(1, 4)
    .find((each) => each.querySelectorAll(element.localName).length >= 10);
  const periods = isPeriod(text)
    ? [...(box?.querySelectorAll(element.localName) ?? [])].filter((each) => isPeriod(tidy(each.textContent)))
    : [];
  if (periods.length >= 10) return true;
  const isHeading = isPeriod(text) || monthsIn(text, language).length > 0;
  return findCalendars().some(
    (calendar) =>
      calendar.arrows.some(({ control }) => control.contains(element)) ||
      choosersIn(calendar).some((chooser) => chooser === element) ||
      (isHeading && calendar.root.contains(element) && isInHead(element, calendar.grids)),
  );
}

function isClosed({ days }: Grid, index: number): boolean {
  const line = cellLine(days, index);
  const classes = line.flatMap((each) => [...each.classList]).filter((name) => !name.includes(':'));
  const struck = line
    .map((each) => getComputedStyle(each))
    .some((style) => style.cursor === 'not-allowed' || style.textDecorationLine === 'line-through');
  if (looksDisabled(days[index]!) || struck || classes.some((name) => closedClass.test(name))) return true;
  if (classes.some((name) => chosenClass.test(name)) || line.some((each) => each.ariaSelected === 'true')) return false;
  // Where the other days can be pressed and this one cannot.
  const invites = (at: number): boolean =>
    getComputedStyle(days[at]!).cursor === 'pointer' ||
    cellLine(days, at).some((each) => each.matches(`${controlSelector}, [onclick]`));
  return !invites(index) && days.some((_, at) => invites(at));
}

export type Move = { handle: number; choose?: string; type?: string };

export type DayFinding =
  | { day: number }
  | { closed: true }
  | { tied: true }
  /** `move` leads towards the month. There is none at the calendar's end. */
  | { shown: Month; move: Move | undefined };

function choiceFor(chooser: HTMLSelectElement | HTMLInputElement, wanted: Month, shown: Month): Move | undefined {
  const [year, language, handle] = [String(Math.floor(wanted / 12)), languageOf(chooser), handleOf(chooser)];
  if (chooser instanceof HTMLInputElement) return Math.abs(wanted - shown) > 12 ? { handle, type: year } : undefined;
  const options = [...chooser.options].filter((option) => !option.disabled);
  const inYear = Math.floor(shown / 12) === Number(year);
  const distance = ({ label }: HTMLOptionElement): number => Math.abs(Number(label) - Number(year));
  // A select of years may offer only those near the one on show.
  const option =
    options.find(
      ({ label }) => monthsIn(label, language)[0] === wanted || (inYear && monthNamed(label, language) === wanted % 12),
    ) ?? options.filter(({ label }) => isYear(label)).sort((one, other) => distance(one) - distance(other))[0];
  return option && !option.selected ? { handle, choose: option.label } : undefined;
}

function moveTowards(calendar: Calendar, wanted: Month, shown: Month): Move | undefined {
  const gap = wanted - shown;
  const [arrow] = calendar.arrows
    .filter(({ control, months }) => !looksDisabled(control) && Math.abs(gap - months) < Math.abs(gap))
    .sort((one, other) => Math.abs(other.months) - Math.abs(one.months));
  const choices = choosersIn(calendar).flatMap((chooser) => choiceFor(chooser, wanted, shown) ?? []);
  const press = arrow && { handle: handleOf(arrow.control) };
  return Math.abs(gap) <= 2 ? (press ?? choices[0]) : (choices[0] ?? press);
}

function namedCalendars(name: string | undefined): Calendar[] {
  const all = findCalendars();
  const sameSort = all.filter((each) => isPopup(each, all) === (name === undefined));
  const calendars = sameSort.length > 0 ? sameSort : all;
  if (!name) return calendars;
  const fits = calendars.map((calendar) => similarity(name, nameOfCalendar(calendar)));
  return calendars.filter((_, at) => fits[at] === Math.max(...fits) && (fits[at] > 0.5 || calendars.length > 1));
}

/** The day's cell, or the next thing to do to bring its month into view. */
export function findDay(taught: Target, month: Month, day: number): DayFinding | undefined {
  const [calendar, rival] = namedCalendars(taught.calendar);
  if (!calendar || rival) return rival && { tied: true };
  const grid = calendar.grids.find((each) => each.month === month);
  if (!grid) {
    const shown = calendar.grids.at(month < calendar.grids[0]!.month ? 0 : -1)!.month;
    return { shown, move: moveTowards(calendar, month, shown) };
  }
  if (isClosed(grid, day - 1)) return { closed: true };
  const line = cellLine(grid.days, day - 1);
  const clicked = clickedElement(line[0]!);
  return { day: handleOf(line.includes(clicked) ? clicked : line[0]!) };
}
