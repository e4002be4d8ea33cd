import { fold } from '../matching/words.ts';

/** Months since the start of year 0, so that the distance between two is a subtraction. */
export type Month = number;

/** Tried after the page's own language, which many pages leave out or get wrong. */
const commonLanguages = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'sv', 'pl', 'ru', 'tr'];
const tables = new Map<string, Map<string, number>>();

function namesIn(language: string): [string, number][] {
  const styles: Intl.DateTimeFormatOptions[] = [
    { month: 'long' },
    { month: 'long', year: 'numeric' },
    { month: 'long', day: 'numeric' },
    { month: 'short' },
  ];
  return styles.flatMap((style) => {
    const format = new Intl.DateTimeFormat(language, { ...style, calendar: 'gregory', timeZone: 'UTC' });
    return Array.from({ length: 12 }, (_, index): [string, number] => {
      const name = format.formatToParts(Date.UTC(2001, index, 15)).find(({ type }) => type === 'month')?.value ?? '';
      return [tokensOf(name)[0] ?? '', index];
    }).filter(([name]) => /\p{L}/u.test(name));
  });
}

function ownLanguage(language: string): string {
  return /^[a-z]{2,3}(?![a-z])/i.exec(language)?.[0] ?? 'en';
}

function tableFor(language: string): Map<string, number> {
  const own = ownLanguage(language);
  const table =
    tables.get(own) ??
    new Map([['sep', 8] as const, ['sept', 8] as const, ...[own, ...commonLanguages].flatMap(namesIn).reverse()]);
  tables.set(own, table);
  return table;
}

function tokensOf(text: string): string[] {
  return fold(text).match(/[\p{L}\p{M}]+|\d+/gu) ?? [];
}

/** From 0, for a text that is only a month's name. */
export function monthNamed(text: string, language: string): number | undefined {
  const [name = '', more] = tokensOf(text);
  const numbered = /^(\d{1,2})\s*[月월]$/.exec(fold(text));
  return numbered ? Number(numbered[1]) - 1 : more ? undefined : tableFor(language).get(name);
}

export function isYear(text = ''): boolean {
  return /^(1[89]|2[01])\d\d$/.test(text.trim());
}

function numberedMonths(text: string): Month[] {
  const patterns = [
    /(?<!\d)(?<year>\d{4})\s*[-/.年년]\s*(?<month>\d{1,2})(?!\d)/g,
    /(?<![\d/.-])(?<month>\d{1,2})\s*[/.月-]\s*(?<year>\d{4})(?!\d)/g,
  ];
  const found = patterns.map((pattern) => [...text.matchAll(pattern)]).find((matches) => matches.length > 0) ?? [];
  return found.flatMap(({ groups: { year, month } = {} }) =>
    isYear(year) && Number(month) >= 1 && Number(month) <= 12 ? [Number(year) * 12 + Number(month) - 1] : [],
  );
}

/** Each month that a text names together with its year, in order. */
export function monthsIn(text: string, language: string): Month[] {
  const table = tableFor(language);
  const isFiller = (token: string): boolean => /^(\d{1,2}|de|del|of|st|nd|rd|th)$/.test(token);
  const tokens = tokensOf(text).filter((token) => !isFiller(token));
  const months: Month[] = [];
  for (let at = 0; at < tokens.length - 1; at += 1) {
    const [one = '', other = ''] = tokens.slice(at, at + 2);
    const [index, year] = isYear(other)
      ? [table.get(one), other]
      : [isYear(one) && !isYear(tokens[at + 2]) ? table.get(other) : undefined, one];
    if (index === undefined) continue;
    months.push(Number(year) * 12 + index);
    at += 1;
  }
  return months.length > 0 ? months : numberedMonths(text);
}

/** Where seven words in a row head the days of the week, and the first one's day, from 0 for Sunday. */
function weekIn(words: string[], language: string): { at: number; first: number } | undefined {
  for (const each of [ownLanguage(language), ...commonLanguages]) {
    const format = new Intl.DateTimeFormat(each, { weekday: 'long', timeZone: 'UTC' });
    const names = Array.from({ length: 7 }, (_, day) => fold(format.format(Date.UTC(2023, 0, 1 + day))));
    for (const first of [0, 1, 6]) {
      const at = words.findIndex((_, from) =>
        names.every((_, day) => names[(first + day) % 7]!.startsWith(words[from + day] ?? '?')),
      );
      if (at >= 0) return { at, first };
    }
  }
  return undefined;
}

/**
 * For a heading that names one month and no year. Within two years of this one, only one year has that month's 1st
 * in this column. Nothing if no month is named.
 */
export function monthByWeekday(
  heading: string,
  column: number,
  language: string,
  thisYear: number,
): Month | 'unknown' | undefined {
  const words = tokensOf(heading).filter((token) => !/^\d{1,2}$/.test(token));
  const week = weekIn(words, language);
  const rest = week ? words.toSpliced(week.at, 7) : words;
  const [index, other] = new Set(rest.flatMap((word) => tableFor(language).get(word) ?? []));
  if (index === undefined) return undefined;
  if (!week || other !== undefined) return 'unknown';
  const year = [-2, -1, 0, 1, 2]
    .map((offset) => thisYear + offset)
    .find((each) => new Date(Date.UTC(each, index, 1)).getUTCDay() === (week.first + column) % 7);
  return year && rest.every((word) => !isYear(word) || Number(word) === year) ? year * 12 + index : 'unknown';
}

export function daysIn(month: Month): number {
  return new Date(Date.UTC(Math.floor(month / 12), (month % 12) + 1, 0)).getUTCDate();
}

export function isoDate(month: Month, day: number): string {
  return new Date(Date.UTC(Math.floor(month / 12), month % 12, day)).toISOString().slice(0, 10);
}

export function parseDate(date: string): { month: Month; day: number } | undefined {
  const [, year, number, day] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(date) ?? [];
  const parsed = { month: Number(year) * 12 + Number(number) - 1, day: Number(day) };
  return year && isoDate(parsed.month, parsed.day) === date ? parsed : undefined;
}

export function monthInWords(month: Month): string {
  return new Date(isoDate(month, 1)).toLocaleDateString('en', { month: 'long', year: 'numeric', timeZone: 'UTC' });
}
