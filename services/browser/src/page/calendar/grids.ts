import { allElements, childrenOf, closest, isVisible, lineage } from '../dom.ts';
import { ownText } from '../lists/entries.ts';
import { tidy } from '../matching/words.ts';
import { tableRows } from '../tables.ts';
import { daysIn, isYear, type Month, monthByWeekday, monthsIn } from './months.ts';

/** One month's days, known by their numbers standing in seven columns, whatever the markup. */
export interface Grid {
  root: Element;
  /** The elements that hold the numbers, from the 1st. */
  days: Element[];
  month: Month;
}

type Days = Omit<Grid, 'month'>;

/** Week numbers and counts of events may stand between two days. */
const mostStrays = 3;
const mostLevels = 6;
const longestHeading = 200;

export function languageOf(element: Element): string {
  return closest(element, '[lang]')?.getAttribute('lang') ?? navigator.language;
}

export function numberIn(element: Element): number | undefined {
  const text = element.childElementCount < 4 ? ownText(element) : '';
  return /^\d{1,2}$/.test(text) && Number(text) >= 1 && Number(text) <= 31 ? Number(text) : undefined;
}

function standsInWeeks(days: Element[]): boolean {
  const boxes = days.map((day) => day.getBoundingClientRect());
  const across = (at: number): number => boxes[at]!.left + boxes[at]!.width / 2;
  const width = Math.max(...boxes.map((_, at) => across(at))) - Math.min(...boxes.map((_, at) => across(at)));
  return boxes
    .slice(7)
    .every((box, at) => Math.abs(across(at + 7) - across(at)) < width / 12 && box.top > boxes[at]!.top);
}

function runFrom(numbers: Element[], start: number): Element[] {
  const days: Element[] = [];
  for (let at = start, strays = 0; at < numbers.length && strays <= mostStrays; at += 1) {
    const element = numbers[at]!;
    const weekBefore = days.at(-7)?.getBoundingClientRect();
    const { left, right } = element.getBoundingClientRect();
    const inColumn = !weekBefore || (left <= weekBefore.right + 4 && right >= weekBefore.left - 4);
    const fits = numberIn(element) === days.length + 1 && inColumn;
    strays = fits ? 0 : strays + 1;
    if (fits) days.push(element);
  }
  return days;
}

function findDays(): Days[] {
  const numbers = allElements().filter(
    (element) => numberIn(element) && !element.matches('th, [role=rowheader], option') && isVisible(element),
  );
  return numbers.flatMap((element, start) => {
    const days = numberIn(element) === 1 ? runFrom(numbers, start) : [];
    if (days.length < 28 || !standsInWeeks(days)) return [];
    const last = lineage(days.at(-1)!);
    return [{ days, root: lineage(element).find((each) => last.includes(each))! }];
  });
}

/** The number's element and those around it that hold no other day. */
export function cellLine(days: Element[], index: number): Element[] {
  const others = [days[index - 1], days[index + 1]].flatMap((other) => (other ? lineage(other) : []));
  const line = lineage(days[index]!).filter((each) => !others.includes(each));
  const cell = line.findIndex((each) => each.matches('td, [role=gridcell]'));
  return cell < 0 ? line.filter((each) => !each.matches(tableRows)) : line.slice(0, cell + 1);
}

function monthOnCell({ days, root }: Days): Month | undefined {
  const said = cellLine(days, 14).flatMap((each) => [...each.attributes].map(({ value }) => value));
  return said.filter((text) => /(?<!\d)15(?!\d)/.test(text)).flatMap((text) => monthsIn(text, languageOf(root)))[0];
}

/** What a heading says, with what its selects and its year field show. */
function headingText(node: Node, skipped: (element: Element) => boolean): string {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node.matches('script, style') || skipped(node)) return '';
  if (getComputedStyle(node).display === 'none') return '';
  if (node instanceof HTMLSelectElement) return node.selectedOptions[0]?.label ?? '';
  if (node instanceof HTMLInputElement) return isYear(node.value) ? node.value : '';
  return [...childrenOf(node)].map((child) => headingText(child, skipped)).join(' ');
}

/** The nearest level that names as many months as it shows. */
function monthInHeading(grid: Days, all: Days[]): Month | undefined {
  const cells = new Set(all.flatMap(({ days }) => days));
  const isDay = (element: Element): boolean => cells.has(element);
  // Links to the months on either side name those.
  const isLink = (element: Element): boolean => isDay(element) || element.matches('a, button, label:not(:has(select))');
  for (const level of lineage(grid.root).slice(0, mostLevels)) {
    const shown = all.filter(({ root }) => lineage(root).includes(level));
    const readings = [isDay, isLink].map((skipped) => headingText(level, skipped));
    // A full date, such as today's or the chosen one, is no heading.
    const undated = readings[0]!.replace(/\b\d{1,2}\.? \p{L}+ \d{4}|\p{L}+ \d{1,2}, \d{4}|\d{4}-\d\d-\d\d/gu, '');
    const named = [undated, ...readings].map((text) => monthsIn(text, languageOf(level)));
    const months = named.find((each) => each.length === shown.length);
    if (months) return months[shown.indexOf(grid)];
    if (named.some((each) => each.length > shown.length)) return undefined;
  }
  return undefined;
}

function monthWithoutYear({ days, root }: Days, all: Days[]): ReturnType<typeof monthByWeekday> {
  const firstLine = days[0]!.getBoundingClientRect().bottom;
  const column = 7 - days.slice(0, 7).filter((day) => day.getBoundingClientRect().top < firstLine - 2).length;
  const isOwn = (level: Element): boolean => all.every((other) => other.root === root || !level.contains(other.root));
  for (const level of lineage(root).slice(0, 4).filter(isOwn)) {
    const heading = headingText(level, (element) => days.includes(element));
    if (tidy(heading).length > longestHeading) break;
    const month = monthByWeekday(heading, column, languageOf(level), new Date().getFullYear());
    if (month !== undefined) return month;
  }
  return undefined;
}

/** Whether it is a day of some month, unlike a seat's number or "the 15th of each month". */
export function isDayOfNamedMonth(number: Element): boolean {
  const all = findDays();
  return all.some((grid) => grid.root.contains(number) && monthWithoutYear(grid, all) !== undefined);
}

/** Each month on show whose name can be read, and agrees with its number of days. */
export function findGrids(): Grid[] {
  const all = findDays();
  return all.flatMap((grid) => {
    const month = monthOnCell(grid) ?? monthInHeading(grid, all) ?? monthWithoutYear(grid, all);
    return typeof month === 'number' && daysIn(month) === grid.days.length ? [{ ...grid, month }] : [];
  });
}
