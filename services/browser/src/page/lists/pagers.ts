import { closest, lineage } from '../dom.ts';
import { tidy } from '../matching/words.ts';
import { tableRows } from '../tables.ts';
import { descendantsOf, type List, ownText } from './entries.ts';
import { captionsOf, controlsIn, iconNamesOf, looksDisabled, namesOf, oddOneOut, submitsForm } from './looks.ts';
import { isPageAddress, speaksOfList, type Way, wayOfCaption, wayOfNames } from './pager-words.ts';

export interface Turner {
  control: Element;
  /** A number is a page's. */
  way: Way | number;
}

export interface Pager {
  turners: Turner[];
  current: number | undefined;
}

const pagerNames = /pagina|pager|paging|page-?(nav|numbers|link|item)/i;
const carouselNames = /carousel|swiper|slick|slide|gallery|lightbox|calendar|datepicker/i;
const wizardNames = /wizard|stepper|(^|[\s_-])steps?($|[\s_-])/i;
const rangeOfRows = /\d+\s*([-–]|to)\s*\d+\s+of\s+\d/i;
const pageCount = /\b(page|seite|p[aá]gina)\s*\d/i;
const mostLevels = 7;

function wayOf(control: Element): Turner['way'] | undefined {
  if (control.matches('select, textarea, input:not([type=button], [type=submit]), [role=tab], [role=option]'))
    return undefined;
  const captions = captionsOf(control);
  if (/^\d{1,4}$/.test(tidy(control.textContent))) return Number(control.textContent);
  const worded = captions.some((caption) => /\p{L}/u.test(caption));
  const rel = /\b(next|prev)/.exec(control.getAttribute('rel') ?? '')?.[1];
  if (rel) return rel === 'next' ? 'next' : 'previous';
  return captions.map(wayOfCaption).find(Boolean) ?? (worded ? undefined : wayOfNames(iconNamesOf(control)));
}

/** Where a link loads another document from. */
export function addressOf(control: Element): URL | undefined {
  const href = control.matches('a') ? control.getAttribute('href') : null;
  return href && !/^(#|javascript:)/i.test(href) ? (URL.parse(href, document.baseURI) ?? undefined) : undefined;
}

function leadsToPage(control: Element): boolean {
  const address = addressOf(control);
  return address !== undefined && isPageAddress(address, new URL(location.href));
}

function follows(one: Element, other: Element): boolean {
  return (other.compareDocumentPosition(one) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
}

/** A pager belongs to the list above it, unless there is none. */
function belongsTo({ entries }: List, control: Element, scope: Element): boolean {
  const [first, last, own] = [entries[0]!, entries.at(-1)!, new Set(entries)];
  const others = [
    ...scope.querySelectorAll('table, [role=grid], h1, h2, h3, ul:has(> li + li), ol:has(> li + li)'),
  ].filter(
    (other) =>
      !other.contains(control) &&
      !other.contains(first) &&
      !lineage(other).some((each) => own.has(each)) &&
      !closest(other, 'nav, aside, header') &&
      other.checkVisibility() &&
      /\p{L}/u.test(other.textContent),
  );
  if (follows(control, last)) return !others.some((other) => follows(other, last) && follows(control, other));
  return !others.some(
    (other) => follows(first, other) && (follows(other, control) || other.matches('table, [role=grid]')),
  );
}

function commonAncestor(elements: Element[]): Element {
  const lines = elements.map(lineage);
  return lines[0]!.find((each) => lines.every((line) => line.includes(each))) ?? document.body;
}

function looksLikeWizard(list: List, turners: Turner[], scope: Element): boolean {
  const region =
    lineage(scope)
      .slice(0, 3)
      .findLast((each) => !each.matches('html')) ?? scope;
  const text = region instanceof HTMLElement ? region.innerText : '';
  if (/\bstep \d/i.test(text) || region.querySelector('[aria-current=step]')) return true;
  if (turners.some(({ control }) => lineage(control).some((each) => wizardNames.test(namesOf(each))))) return true;
  const beside = controlsIn(scope, new Set(list.entries));
  if (beside.some((control) => captionsOf(control).some((caption) => /^\P{L}*back$/iu.test(caption)))) return true;
  if (turners.some(({ way }) => typeof way === 'number')) return false;
  // A lone Next under things to fill in or choose from sends them on.
  const asks = list.entries.some((entry) => entry.querySelector('input, select, textarea'));
  const inForm = turners.some(({ control }) => closest(control, 'form, fieldset'));
  const hasPrevious = turners.some(({ way }) => way === 'previous' || way === 'first');
  const counts = /\bpage \d+/i.test(text);
  return (inForm && !list.entries[0]?.matches(tableRows)) || ((asks || inForm) && !hasPrevious && !counts);
}

function isSafe({ control, way }: Turner, numbered: boolean): boolean {
  const form = submitsForm(control);
  if (form) {
    const asks = form.querySelector('input:not([type=hidden], [type=submit]), select, textarea');
    const namesPage = /page|offset/i.test(control.getAttribute('name') ?? '');
    return (
      form.getAttribute('method')?.toLowerCase() !== 'post' &&
      (namesPage ||
        (!asks && form.hasAttribute('action') && form.querySelector('[name*=page i], [name=offset]') !== null))
    );
  }
  if (!addressOf(control) || leadsToPage(control)) return !control.matches('[target=_blank], [type=reset]');
  // Any other link may lead to the next record, or to a longer text.
  return way !== 'more' && numbered;
}

function isPlainlyPager({ control }: Turner): boolean {
  const near = lineage(control).slice(0, 4);
  return (
    leadsToPage(control) ||
    near.some((each) => pagerNames.test(namesOf(each))) ||
    near.some((each) => each.textContent.length < 200 && rangeOfRows.test(each.textContent))
  );
}

/** What stands with a control: the rest of its bar, or its neighbours where it has no bar apart from the list. */
function companyOf(control: Element, { container }: List): Element[] {
  const outer =
    lineage(control)
      .slice(0, 4)
      .findLast((each) => !each.contains(container)) ?? control;
  const [before, after] = [outer.previousElementSibling, outer.nextElementSibling];
  const beside = outer.textContent === control.textContent ? [before, after] : [];
  return [outer, ...beside]
    .flatMap((each) => (each && !each.contains(container) && each.textContent.length < 200 ? [each] : []))
    .flatMap((each) => [each, ...descendantsOf(each)]);
}

/** It is there to be read, opened or acted on, not to be chosen. */
function isRecord(entry: Element): boolean {
  if (entry.querySelector('[type=radio], [role=radio]')) return false;
  if (entry.matches(tableRows)) return true;
  return [entry, ...entry.querySelectorAll('a, button')].some(
    (each) =>
      addressOf(each) !== undefined ||
      (each.matches('a, button') && tidy(each.textContent) !== tidy(entry.textContent)),
  );
}

/** A Next that nothing marks as a pager's may send a form or begin the next stage, so it is never pressed. */
function isMarkedAsTurner(turner: Turner, list: List, numbers: Turner[]): boolean {
  const { control, way } = turner;
  if (typeof way === 'number' || isPlainlyPager(turner) || captionsOf(control).some(speaksOfList)) return true;
  const company = companyOf(control, list);
  if (company.some((each) => pageCount.test(each.textContent) || rangeOfRows.test(each.textContent))) return true;
  if (way === 'more') return false;
  if (numbers.some((number) => company.includes(number.control))) return true;
  // A wizard has a Previous too, but under things to choose from, not under records.
  const opposite = way === 'next' || way === 'last' ? ['previous', 'first'] : ['next', 'last'];
  return list.entries.every(isRecord) && company.some((each) => opposite.includes(String(wayOf(each))));
}

function currentPage(numbers: Turner[]): number | undefined {
  if (numbers.length === 0) return undefined;
  const controls = numbers.map(({ control }) => control);
  const bar = lineage(commonAncestor(controls)).find((each) => each.children.length > 1) ?? controls[0]!;
  const shown = descendantsOf(bar).filter((each) => /^\d+$/.test(ownText(each)));
  const isMarked = (element: Element): boolean =>
    lineage(element)
      .slice(0, 3)
      .some(
        (each) =>
          each !== bar &&
          (/^(page|true)$/.test(each.ariaCurrent ?? '') ||
            /\b(active|current|selected)\b/i.test(each.getAttribute('class') ?? '')),
      );
  const isIdle = (element: Element): boolean =>
    !controls.some((control) => control.contains(element) && !looksDisabled(control));
  const current = shown.find(isMarked) ?? shown.find(isIdle) ?? oddOneOut(controls);
  const bare = /(?<![\d\p{L}] ?)\d+/u.exec(ownText(bar))?.[0];
  return Number(current?.textContent ?? bare) || undefined;
}

function isRun(numbers: Turner[]): boolean {
  const pages = numbers.map(({ way }) => Number(way));
  const close = pages.some((page) => pages.includes(page + 1) || pages.includes(page + 2));
  return close || numbers.some((turner) => isPlainlyPager(turner) && Number(turner.way) <= 2);
}

function pagerAmong(found: Turner[], list: List, scope: Element): Pager | undefined {
  const numbers = found.filter(({ way }) => typeof way === 'number');
  const numbered = isRun(numbers);
  const turners = found
    .filter((turner) => (numbered || !numbers.includes(turner)) && isSafe(turner, numbered))
    .filter((turner) => isMarkedAsTurner(turner, list, numbered ? numbers : []));
  const inCarousel = ({ control }: Turner): boolean =>
    lineage(control).some((each) => !each.matches('html, body') && carouselNames.test(namesOf(each)));
  if (turners.length === 0 || turners.some(inCarousel)) return undefined;
  if (turners.some(isPlainlyPager) || turners.every(({ way }) => way === 'more'))
    return { turners, current: numbered ? currentPage(numbers) : undefined };
  const tops = new Set(list.entries.map((entry) => Math.round(entry.getBoundingClientRect().top)));
  const wordless = turners.every(({ control }) => !/[\p{L}\d]/u.test(captionsOf(control).join('')));
  // One line of cards between two arrows.
  if (wordless && tops.size === 1 && list.entries.length > 1) return undefined;
  return looksLikeWizard(list, turners, scope)
    ? undefined
    : { turners, current: numbered ? currentPage(numbers) : undefined };
}

/** The controls that turn this list's pages and do nothing else. */
export function pagerOf(list: List): Pager | undefined {
  const skipped = new Set(list.entries);
  for (const scope of lineage(list.container).slice(0, mostLevels)) {
    const found = controlsIn(scope, skipped).flatMap((control): Turner[] => {
      const way = wayOf(control);
      return way !== undefined && belongsTo(list, control, scope) ? [{ control, way }] : [];
    });
    const pager = pagerAmong(found, list, scope);
    if (pager) return pager;
    if (scope.matches('body, main, dialog, [role=dialog]') || /absolute|fixed/.test(getComputedStyle(scope).position))
      break;
  }
  return undefined;
}

export function mayTurn(control: Element): boolean {
  return wayOf(control) !== undefined;
}
