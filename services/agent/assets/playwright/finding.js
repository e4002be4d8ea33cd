import { until } from './effects.js';

/** Text as the source of a regular expression, with any white space for its own. */
export function literally(text) {
  const escaped = text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  // These would end a selector early.
  return escaped.replace(/["'`>]/g, (sign) => `\\x${sign.charCodeAt(0).toString(16)}`).replace(/\s+/g, '\\s+');
}

/** The whole text, in any letter case and beside any icon font's glyph: "Ann" is not "Anna". */
export function exactly(text) {
  return new RegExp(`^[\\s\\ue000-\\uf8ff]*${literally(text.trim())}[\\s\\ue000-\\uf8ff]*$`, 'i');
}

/** The text, perhaps with a price, count or remark after it: "Ham (+£2)", but not "Ham hock". */
export function withDetail(text) {
  return new RegExp(`^\\s*${literally(text.trim())}(\\s*$|\\s*\\(|\\s[-–—·|]\\s|\\s\\+?[$£€¥])`, 'i');
}

/** The rows or cards that have exactly this text, in the given cell if there is one. */
export function row(scope, selector, text, cell) {
  const place = cell ? scope.locator(`:scope > :nth-child(${cell})`) : scope;
  return scope.locator(selector).filter({ visible: true, has: place.getByText(exactly(text)) });
}

/** The one element of which `test` is true. It runs in the page. */
export function theOne(what, candidates, test, argument) {
  return until(what, async () => {
    const all = await candidates.all();
    const verdicts = await Promise.all(all.map((each) => each.evaluate(test, argument)));
    const [only, another] = all.filter((_, index) => verdicts[index]);
    if (another) throw new Error(`More than one element fits ${what}.`);
    return only;
  });
}

export function underHeading(candidates, heading) {
  const isUnder = (element, wanted) => {
    const above = [...element.getRootNode().querySelectorAll('h1, h2, h3, h4, h5, h6, legend, [role=heading]')].filter(
      (each) => each.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    return wanted.test(above.at(-1)?.textContent ?? '');
  };
  return theOne(`the control under "${heading}"`, candidates, isUnder, exactly(heading));
}

/** The row's cell under this header. */
export function inColumn(tableRow, header) {
  const isUnder = (cell, wanted) => {
    const wordsOf = (text) => String(text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu));
    const headers = cell.closest('table, [role=table], [role=grid]').querySelector('tr, [role=row]').children;
    return wordsOf(headers[[...cell.parentElement.children].indexOf(cell)]?.textContent ?? '') === wordsOf(wanted);
  };
  return theOne(`the column "${header}"`, tableRow.locator(':scope > *'), isUnder, header);
}

/** The field that follows these words, which are not marked up as its label. */
export function after(scope, words, tag) {
  const label = scope.getByText(exactly(words)).filter({ visible: true });
  return label.locator(`xpath=(descendant::${tag} | following::${tag})[not(@type="hidden")][1]`);
}

/** One of several that look the same, as long as there are as many as when it was taught. */
export async function oneOf(candidates, index, count) {
  await until(`${count} of ${candidates}`, async () => (await candidates.count()) === count);
  return candidates.nth(index);
}

/** `position` counts from 1, or is `last`. Advertisements are not counted. */
export async function entry(scope, selector, position) {
  const hasNot = scope.getByText(/^\s*(sponsored|promoted|advertisement|ad)\s*$/i);
  const entries = scope.locator(selector).filter({ visible: true, hasNot });
  if (position !== 'last') return entries.nth(Number(position) - 1);
  await entries.first().waitFor();
  const name = /^\W*(next|older|(show|load) more|[›»])/i;
  const onward = ['link', 'button'].map((role) => scope.getByRole(role, { name, disabled: false }));
  if (await onward[0].or(onward[1]).count()) throw new Error('The list goes on, so its last entry is not on show.');
  return entries.last();
}

/** The one suggestion that is the value, else that is named by it ("York, England"), else that holds it. */
export function suggestion(offers, value) {
  const within = new RegExp(`(?<![\\p{L}\\p{N}])${literally(value.trim())}(?![\\p{L}\\p{N}])`, 'iu');
  return until(`the suggestion "${value}"`, async () => {
    const texts = await offers.allInnerTexts();
    const ways = [
      (text) => exactly(value).test(text),
      (text) => exactly(value).test(text.split(/[,(<\n]|\s[-–—·|]\s/)[0]),
      (text) => within.test(text),
    ];
    const [only, another] = ways.map((fits) => texts.filter(fits)).find(({ length }) => length > 0) ?? [];
    if (another) throw new Error(`More than one suggestion fits "${value}": "${only}" and "${another}".`);
    return only && offers.nth(texts.indexOf(only));
  });
}

/** Turns the open calendar to a day, such as 2027-03-14. Its days must state their dates in their markup. */
export function calendarDay(scope, date) {
  const days = scope
    .locator(':is(td, span, div, button, a):is([data-date], [data-day], [data-month], [title], [aria-label])')
    .filter({ visible: true, hasText: /^\s*\d\d?\s*$/ });
  const readDates = (elements) =>
    elements.map(({ dataset, title, ariaLabel, textContent }) => {
      const said = [dataset.date, dataset.day, title, ariaLabel].join(' ').replace(/(?<=\d)(st|nd|rd|th)/, '');
      const [written] = /[a-z]{3,} \d\d?, \d{4}|\d\d? [a-z]{3,} \d{4}/i.exec(said) ?? [];
      const time = dataset.year ? Date.UTC(dataset.year, dataset.month, textContent) : Date.parse(`${written} UTC`);
      return /\d{4}-\d\d-\d\d/.exec(said)?.[0] ?? new Date(time).toJSON()?.slice(0, 10);
    });
  return until(`a calendar that has ${date}`, async () => {
    const dates = await days.evaluateAll(readDates);
    if (dates.indexOf(date) !== dates.lastIndexOf(date)) throw new Error(`More than one calendar shows ${date}.`);
    if (dates.includes(date)) return days.nth(dates.indexOf(date));
    const shown = dates.filter(Boolean);
    if (shown.length === 0) return undefined;
    if (shown[0] < date && date < shown.at(-1)) throw new Error(`The calendar does not offer ${date}.`);
    const way = date < shown[0] ? 'prev' : 'next';
    const arrow = `:is([class*=${way} i], [aria-label*=${way} i]):not([class*=day i], [class*=year i], [class*=super], [aria-label*=year i])`;
    const around = days.nth(dates.indexOf(shown[0])).locator('xpath=ancestor::*');
    const calendar = around.filter({ has: scope.locator(arrow) }).last();
    await calendar.locator(arrow).filter({ visible: true }).first().click();
  });
}
