import { isField } from '../controls.ts';
import { isVisible, lineage } from '../dom.ts';
import { descendantsOf, ownText } from '../lists/entries.ts';
import { captionsOf, controlsIn, iconNamesOf, submitsForm } from '../lists/looks.ts';
import { wayOfCaption, wayOfNames } from '../lists/pager-words.ts';
import { textOf } from '../texts.ts';
import { findGrids, type Grid, languageOf, numberIn } from './grids.ts';
import { isYear, monthNamed, monthsIn } from './months.ts';

export interface Arrow {
  control: Element;
  /** By how many months it turns. */
  months: number;
}

/** One month, or several side by side, with the controls that turn them. */
export interface Calendar {
  root: Element;
  grids: Grid[];
  arrows: Arrow[];
}

/** How far above the first week a calendar's own controls stand. */
const headHeight = 170;
const mostLevels = 6;

export function isInHead(element: Element, grids: Grid[]): boolean {
  const { top, bottom, left, right } = element.getBoundingClientRect();
  const boxes = grids.map(({ root }) => root.getBoundingClientRect());
  const firstWeek = grids[0]!.days[0]!.getBoundingClientRect().top;
  const beside = right > boxes[0]!.left - 80 && left < boxes.at(-1)!.right + 200;
  return beside && top < firstWeek && bottom > firstWeek - headHeight;
}

function stepOf(control: Element, grids: Grid[]): number | 'far' | '-far' | undefined {
  const [captions, names, language] = [captionsOf(control), iconNamesOf(control), languageOf(control)];
  if (isField(control) || control.matches('select')) return undefined;
  const [before, after] = [grids[0]!.month - 1, grids.at(-1)!.month + 1];
  for (const caption of captions) {
    const index = monthNamed(caption, language) ?? (monthsIn(caption, language)[0] ?? NaN) % 12;
    if (caption.length < 24 && [before % 12, after % 12].includes(index)) return index === after % 12 ? 1 : -1;
  }
  const unit = /\b(month|year|monat|jahr|mois|année|mes|año|maand|jaar)\b/giu;
  const namesUnit = captions.some((caption) => caption.match(unit));
  const worded = captions.some((caption) => /\p{L}/u.test(caption));
  const said = captions.map((caption) => wayOfCaption(caption.replace(unit, '').replace(/,.*/, ''))).find(Boolean);
  const inHead = isInHead(control, grids);
  // A form's own Next stands under the calendar, or sends the form.
  if (!namesUnit && ((worded && (submitsForm(control) || !inHead)) || (!inHead && !said))) return undefined;
  const way = said ?? (inHead ? wayOfNames(names) : undefined);
  const yearly = /year|jahr|année|año|jaar|super/i.test(`${captions.join(' ')} ${names}`) ? 12 : 1;
  if (way === 'next' || way === 'previous') return way === 'next' ? yearly : -yearly;
  return way === 'last' ? 'far' : way === 'first' ? '-far' : undefined;
}

/** Two pictures at the ends of the heading, with nothing to tell them by but their sides. */
function bySide(controls: Element[], grids: Grid[]): Arrow[] {
  const bare = controls.filter(
    (control) => captionsOf(control).length === 0 && !isField(control) && isInHead(control, grids),
  );
  const sorted = bare.sort((one, other) => one.getBoundingClientRect().left - other.getBoundingClientRect().left);
  const steps = { 2: [-1, 1], 4: [-12, -1, 1, 12] }[sorted.length] ?? [];
  return steps.map((months, index) => ({ control: sorted[index]!, months }));
}

function arrowsIn(root: Element, grids: Grid[]): Arrow[] {
  const controls = controlsIn(root, new Set()).filter(
    (control) => ![control, ...descendantsOf(control)].some(numberIn),
  );
  const steps = controls.map((control) => ({ control, step: stepOf(control, grids) }));
  const far = steps.some(({ step }) => step === 1 || step === -1) ? 12 : 1;
  const arrows = steps.flatMap(({ control, step }) =>
    step === undefined ? [] : [{ control, months: step === 'far' ? far : step === '-far' ? -far : step }],
  );
  return arrows.length > 0 ? arrows : bySide(controls, grids);
}

/** Its selects of months and years, and the field for its year. */
export function choosersIn({ root, grids }: Calendar): (HTMLSelectElement | HTMLInputElement)[] {
  const language = languageOf(root);
  const namesTime = (text = ''): boolean =>
    isYear(text) || monthNamed(text, language) !== undefined || monthsIn(text, language).length > 0;
  return descendantsOf(root)
    .filter((each) => each instanceof HTMLSelectElement || each instanceof HTMLInputElement)
    .filter((each) =>
      each instanceof HTMLSelectElement ? namesTime(each.selectedOptions[0]?.label) : isYear(each.value),
    )
    .filter((each) => isVisible(each) && !each.disabled && isInHead(each, grids));
}

function calendarOf(grid: Grid, all: Grid[]): Calendar {
  let calendar: Calendar = { root: grid.root, grids: [grid], arrows: [] };
  const worth = (each: Calendar): number =>
    new Set(each.arrows.map(({ months }) => months)).size + choosersIn(each).length;
  for (const root of lineage(grid.root).slice(0, mostLevels)) {
    const grids = all.filter((other) => lineage(other.root).includes(root));
    if (root.matches('html') || grids.some(({ month }, index) => month !== grids[0]!.month + index)) break;
    const wider = { root, grids, arrows: arrowsIn(root, grids) };
    if (worth(wider) > worth(calendar)) calendar = wider;
    const turnsBothWays = [-1, 1].every((step) => calendar.arrows.some(({ months }) => months === step));
    if (turnsBothWays || /absolute|fixed/.test(getComputedStyle(root).position)) break;
  }
  return calendar;
}

export function findCalendars(): Calendar[] {
  const grids = findGrids();
  const calendars = grids
    .map((grid) => calendarOf(grid, grids))
    .sort((one, other) => other.grids.length - one.grids.length);
  return calendars.filter(
    (calendar, at) => !calendars.slice(0, at).some((other) => other.grids.includes(calendar.grids[0]!)),
  );
}

/** What the page calls a calendar: its label, or the nearest words before it that are not its own. */
export function nameOfCalendar({ root, grids }: Calendar): string {
  const isName = (text: string): boolean =>
    /\p{L}{2}/u.test(text) && monthsIn(text, languageOf(root)).length === 0 && !wayOfCaption(text);
  const title = [...root.querySelectorAll('legend, label, h1, h2, h3, h4')].map(textOf).find(isName);
  if (title) return title;
  for (const level of lineage(root).slice(0, mostLevels)) {
    if (level.ariaLabel && isName(level.ariaLabel)) return level.ariaLabel;
    for (let other = level.previousElementSibling; other; other = other.previousElementSibling) {
      if (!other.contains(grids[0]!.root) && isName(textOf(other))) return textOf(other).slice(0, 80);
    }
    const loose = level.parentElement ? ownText(level.parentElement) : '';
    if (isName(loose)) return loose.slice(0, 80);
  }
  return '';
}
