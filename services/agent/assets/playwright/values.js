import { existsSync } from 'node:fs';

export function secretIn(variable) {
  if (!process.env[variable]) throw new Error(`Set the environment variable ${variable}.`);
  return process.env[variable];
}

/** Checks every value before the site is touched, and adds the defaults. */
export function checkValues(given) {
  const unknown = Object.keys(given).find((key) => !parameters.some(({ name }) => name === key));
  if (unknown) throw new Error(`There is no parameter ${unknown}.`);
  const values = Object.create(null);
  for (const { name, list, check, default: taught } of parameters) {
    const value = (Object.hasOwn(given, name) ? given[name] : undefined) ?? taught;
    if (value === undefined) throw new Error(`Give a value for ${name}.`);
    const items = [value].flat().map(String);
    if (!list && items.length !== 1) throw new Error(`${name} takes one value.`);
    const fault = check && items.map(check).find(Boolean);
    if (fault) throw new Error(`${name} ${fault}.`);
    values[name] = list ? items : items[0];
  }
  return values;
}

export function notEmpty(value) {
  return !value.trim() && 'picks something on the page, so it cannot be empty';
}

export function aDate(value) {
  return new Date(value).toJSON()?.slice(0, 10) !== value && 'must be a date such as 2027-03-14';
}

export function aPosition(value) {
  return !/^(last|[1-9]\d*)$/.test(value) && 'must be a number from 1, or last';
}

export function aFile(path) {
  return !existsSync(path) && `must be the path of a file, and there is none at ${path}`;
}

/** Spells 2027-03-14 by a pattern such as dd/MM/yyyy. */
export function spellDate(date, pattern) {
  const [year, month, day] = date.split('-');
  const inWords = (part, style) => new Date(date).toLocaleDateString('en-US', { timeZone: 'UTC', [part]: style });
  const ending = { one: 'st', two: 'nd', few: 'rd' }[new Intl.PluralRules('en', { type: 'ordinal' }).select(day)];
  const spellings = {
    ...{ yyyy: year, yy: year.slice(2), dd: day, d: Number(day), do: Number(day) + (ending ?? 'th') },
    ...{ MMMM: inWords('month', 'long'), MMM: inWords('month', 'short'), MM: month, M: Number(month) },
    ...{ EEEE: inWords('weekday', 'long'), EEE: inWords('weekday', 'short'), "''": "'" },
  };
  return pattern.replace(/'([^']*)'|do|([a-z])\2*/gi, (token, quoted) => {
    if (!(spellings[token] ?? quoted)) throw new Error(`Cannot spell the "${token}" of a date.`);
    return spellings[token] ?? quoted;
  });
}

export function forForm(value) {
  return new URLSearchParams({ '': value }).toString().slice(1);
}

export function slug(value) {
  const words = value.toLowerCase().match(/[\p{L}\p{N}]+/gu);
  return encodeURIComponent(words?.join('-') ?? value);
}

export function underscored(value) {
  return encodeURIComponent(value.trim().replace(/\s+/g, '_'));
}

/** 1200 for 1,200. */
export function ungrouped(value) {
  return value.replace(/(?<=\d),(?=\d{3}(?!\d))/g, '');
}

/** 14:30 for 2:30 pm. */
export function onTheClock(time) {
  if (/^(noon|midday)$/i.test(time)) return '12:00';
  const [, hour, minutes, half] = /^(\d\d?)(?:[:.h](\d\d))? ?(?:([ap])\.?m\.?)?$/i.exec(time) ?? [];
  if (half ? hour > 12 : !minutes) return time;
  const hours = half ? (hour % 12) + (/p/i.test(half) ? 12 : 0) : hour;
  return `${String(hours).padStart(2, '0')}:${minutes ?? '00'}`;
}
