import { until } from './effects.js';
import { exactly, literally } from './finding.js';

export function tidy(text) {
  return text.replace(/\s+/g, ' ').trim();
}

/** The first such element in or after the one that begins with the label. */
export function labelled(scope, label, tag) {
  const words = scope.getByText(new RegExp(`^\\s*${literally(label)}\\s*(:|$|\\S*\\d)`, 'i')).filter({ visible: true });
  return words.locator(`xpath=(descendant::${tag} | following::${tag})[1]`);
}

/** What an element says, once that is no placeholder. With `before` or `after`, the part between those words. */
export function readValue(element, { before = '', after = '' } = {}) {
  const part = new RegExp(`${before ? literally(before) : '^'}(.+?)${after ? literally(after) : '$'}`, 'i');
  return until(`a value in ${element}`, async () => {
    const text = await element.evaluate((each) => (each.matches('input, textarea') ? each.value : each.innerText));
    const value = part.exec(tidy(text))?.[1].trim() ?? '';
    return !/^(\W*|(loading|calculating|please wait)\W*)$/i.test(value.replace(/[^ -~…–—]/g, 'a')) && value;
  });
}

/** The rows of the one table that has these columns, in whatever order. */
export function readTable(scope, columns) {
  const readCells = (tables) =>
    tables.map((table) =>
      [...table.querySelectorAll('tr:not(tfoot *), [role=row]')]
        .filter((each) => each.checkVisibility())
        .map((each) => [...each.children].map((cell) => cell.innerText)),
    );
  return until(`a table with the columns ${columns.join(', ')}`, async () => {
    const tables = await scope.locator('table, [role=table], [role=grid]').evaluateAll(readCells);
    const [only, another] = tables.flatMap(([headers = [], ...rows]) => {
      const places = columns.map((column) => headers.findIndex((header) => exactly(column).test(header)));
      const record = (cells) => Object.fromEntries(columns.map((column, at) => [column, tidy(cells[places[at]])]));
      return places.includes(-1) ? [] : [rows.filter((cells) => cells.length === headers.length).map(record)];
    });
    if (another) throw new Error(`More than one table has the columns ${columns.join(', ')}.`);
    return only;
  });
}

export async function readList(list, selector) {
  await list.waitFor({ state: 'attached' });
  const withoutButtons = (item) =>
    [...item.querySelectorAll('button')].reduce((text, button) => text.replace(button.innerText, ''), item.innerText) ||
    item.innerText;
  const items = await list.locator(selector).filter({ visible: true }).all();
  return (await Promise.all(items.map((item) => item.evaluate(withoutButtons)))).map(tidy);
}

/** `fields` pairs each column with its selector within a card. */
export async function readCards(list, selector, fields) {
  await list.waitFor({ state: 'attached' });
  const cards = await list.locator(selector).filter({ visible: true }).all();
  const read = async (card, [column, field]) => [column, tidy((await card.locator(field).allInnerTexts())[0] ?? '')];
  const records = await Promise.all(cards.map((card) => Promise.all(fields.map((field) => read(card, field)))));
  const lost = fields.find((_, at) => records.length > 0 && records.every((record) => !record[at][1]));
  if (lost) throw new Error(`No card shows "${lost[0]}".`);
  return records.map((record) => Object.fromEntries(record));
}

/** Gives what a click puts on the clipboard. Only HTTPS and localhost pages have one. */
export async function copyWith(control) {
  const page = control.page();
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate(() => navigator.clipboard.writeText(''));
  await control.click();
  return until('something to be copied', () => page.evaluate(() => navigator.clipboard.readText()));
}
