/** Dates that were typed, chosen part by part, or clicked in a calendar. */
import type { Step, Target, Template } from '@watch-and-learn/contracts';
import {
  type DateOrder,
  dayOf,
  findDates,
  monthOf,
  readingsFor,
  spellDay,
  wholeDate,
  type WrittenDate,
} from '../wording/dates.ts';
import { dayIn, findRelativeDates } from '../wording/relative-dates.ts';
import type { Description } from './description.ts';
import { fieldNames } from './names.ts';
import { targetAt } from './paths.ts';
import type { Origin, Value } from './values.ts';

type Part = 'day' | 'month' | 'year';

const partWords: Record<Part, RegExp> = {
  day: /(?<!birth|week)day|\b(?:dd|tag|jour)\b/i,
  month: /month|\b(?:mm|monat|mois)\b/i,
  year: /year|\b(?:yy(?:yy)?|jahr|année)\b/i,
};
const aboutDates =
  /date|day|when|due|birth|dob|deadline|expir|arriv|depart|check.?(?:in|out)|\b(?:from|to|until|start|end|mm|yy(?:yy)?)\b/i;
const aboutText = /title|name|subject|text|message|note|comment|search|version/i;

function wordsAround(target: Target | undefined): string {
  const { label, name, placeholder, attributes } = target ?? {};
  return [label, name, placeholder, attributes?.name, attributes?.id, attributes?.type, attributes?.title]
    .join(' ')
    .replaceAll('_', ' ');
}

/** From a hint such as DD/MM/YYYY or TT.MM.JJJJ. */
function orderInHint(target: Target | undefined): DateOrder | undefined {
  const hints = [wordsAround(target), target?.neighbours?.before, target?.neighbours?.after].join(' ');
  const [, first] = /\b(dd?|tt|jj|gg|mm?) ?[-/.] ?(?:dd?|mm?) ?[-/.] ?(?:yy|jj|aa)/i.exec(hints) ?? [];
  return first === undefined ? undefined : /m/i.test(first) ? 'mdy' : 'dmy';
}

/** The order of a date in numbers that can be read only one way. */
function evidentOrder({ numeric, readings }: WrittenDate): DateOrder | undefined {
  const possible = readings.filter((reading) => dayOf(reading, 2000));
  return numeric && possible.length === 1 ? possible[0]?.order : undefined;
}

interface SpelledDay {
  day: string;
  format: string;
  /** Of a date in numbers. */
  order?: DateOrder;
}

/** What a written date may be: the days that the description names, else any. */
export function spelledDays(written: WrittenDate, description: Description, order?: DateOrder): SpelledDay[] {
  const all = written.readings.flatMap((reading) => {
    const days = description.years().flatMap((year) => dayOf(reading, year) ?? []);
    const day = days.find((each) => description.dateMentions(each).length > 0) ?? days[0];
    return day ? [{ day, format: reading.format, order: written.numeric ? reading.order : undefined }] : [];
  });
  const hinted = all.filter((each) => order && each.order === order);
  const possible = hinted.length > 0 ? hinted : all;
  const described = possible.filter(({ day }) => description.dateMentions(day).length > 0);
  return described.length > 0 ? described : possible;
}

/** The order in which messages will write numbers: the description's own, else the site's unless its words differ. */
export function orderForMessages(day: string, description: Description, site?: DateOrder): DateOrder | undefined {
  const [said] = description.dateMentions(day).flatMap(({ text }) => wholeDate(text) ?? []);
  const [reading, other] = said ? readingsFor(said, day) : [];
  if (!reading?.order || other) return site;
  return said?.numeric || reading.order === site ? reading.order : undefined;
}

/** A described date typed as bare digits, such as 14032027. */
function runTogether(value: Value, description: Description): Value {
  const fitting = description
    .days()
    .flatMap((day) =>
      ['ddMMyyyy', 'MMddyyyy', 'yyyyMMdd', 'dd MM yyyy', 'MM dd yyyy']
        .filter((format) => spellDay(day, format) === value.example)
        .map((format) => ({ day, format })),
    );
  const [only, another] = fitting;
  if (!only || another) return value;
  const origins = value.origins.map((origin) => ({ ...origin, format: only.format }));
  return { ...value, kind: 'date', example: only.day, dateOrder: orderForMessages(only.day, description), origins };
}

/** A typed value as a date, with the time of day that may follow it as a value of its own. */
function typedDate(value: Value, steps: Step[], description: Description, siteOrder?: DateOrder): Value[] {
  const [origin] = value.origins;
  const [written] = value.example.length < 60 ? findDates(value.example) : [];
  if (origin?.how === 'entered' && !written) return [runTogether(value, description)];
  if (!origin || written?.start !== 0) return [value];
  const rest = value.example.slice(written.end);
  const [, time] = /^(?:T|,? (?:at )?)(\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]m)?)$/i.exec(rest) ?? [];
  if (rest && (!time || origin.how !== 'entered')) return [value];

  const target = targetAt(steps, origin);
  const [spelled, other] = spelledDays(written, description, orderInHint(target) ?? siteOrder);
  if (!spelled) return [value];
  const isRespelled =
    description.mentions(value.example).length === 0 && description.dateMentions(spelled.day).length > 0;
  const around = wordsAround(target);
  const isFull = (written.readings[0]?.year ?? 0) > 1000 || !written.numeric;
  if (!isRespelled && !aboutDates.test(around) && (!isFull || aboutText.test(around))) return [value];

  const how = origin.how === 'entered' ? 'entered' : 'chosen';
  const span = { start: 0, end: written.end };
  const date: Value = other
    ? {
        ...value,
        example: value.example.slice(0, written.end),
        dateOrder: 'unknown',
        origins: [{ ...origin, how, span }],
      }
    : {
        ...value,
        example: spelled.day,
        dateOrder: orderForMessages(spelled.day, description, spelled.order),
        origins: [{ ...origin, how, span, format: spelled.format }],
      };
  const timeSpan = { start: value.example.length - (time?.length ?? 0), end: value.example.length };
  const times = time
    ? [{ example: time, label: 'Time', hints: ['time'], origins: [{ ...origin, span: timeSpan }] }]
    : [];
  return [
    { ...date, kind: 'date', hints: [...value.hints, 'date'] },
    ...times.map((each) => ({ ...each, mentions: [] })),
  ];
}

/** How a field of its own spells this part of the day, if it holds it. */
function partFormat(part: Part, text: string, day: string, padded: boolean): string | undefined {
  const formats = {
    day: padded ? ['dd', 'd', 'do'] : ['d', 'dd', 'do'],
    month: monthOf(text) ? ['MMMM', 'MMM'] : padded ? ['MM', 'M'] : ['M', 'MM'],
    year: ['yyyy', 'yy'],
  };
  return formats[part].find((format) => spellDay(day, format).toLowerCase() === text.trim().toLowerCase());
}

/** Neighbouring fields that hold a described date's day, month and year become one value. */
function joinParts(values: Value[], day: string, steps: Step[], description: Description): Value[] {
  const labelled = ({ origins: [origin] }: Value): Part[] =>
    (['day', 'month', 'year'] as const).filter((part) =>
      partWords[part].test(wordsAround(origin && targetAt(steps, origin))),
    );
  for (const size of [3, 2]) {
    for (let start = 0; start + size <= values.length; start++) {
      const group = values.slice(start, start + size);
      const padded = group.some(({ example }) => /^0\d$/.test(example));
      const origins = (['day', 'month', 'year'] as const).slice(0, size).flatMap((part): Origin[] => {
        const fitting = group.filter(
          (value) =>
            !value.kind &&
            partFormat(part, value.example, day, padded) &&
            (labelled(value).length === 0 || labelled(value).includes(part)),
        );
        const [only, another] = fitting;
        const format = only && partFormat(part, only.example, day, padded);
        return (another ? [] : (only?.origins ?? [])).map((origin) => ({
          ...origin,
          how: origin.how === 'entered' ? 'entered' : 'chosen',
          format,
        }));
      });
      const isEachUsed = group.every((value) => origins.some(({ step }) => step === value.origins[0]?.step));
      // With no field for the year, two small numbers may be anything.
      const isPlain = size === 3 || group.some((value) => monthOf(value.example) || labelled(value).length > 0);
      if (origins.length < size || !isEachUsed || !isPlain) continue;
      const dateOrder = orderForMessages(day, description);
      const date: Value = {
        example: day,
        kind: 'date',
        dateOrder,
        label: 'Date',
        hints: ['date'],
        origins,
        mentions: [],
      };
      return values.toSpliced(start, size, date);
    }
  }
  return values;
}

/** A calendar is named after the field that opened it. */
function calendarDays(steps: Step[], description: Description): Value[] {
  return steps.flatMap(({ action }, step): Value[] => {
    const day = 'target' in action && action.target?.date;
    if (!day) return [];
    const opener = targetAt(steps, { step: step - 1 });
    const { label, hints } = opener?.tag === 'input' ? fieldNames(opener, 'Date') : { label: 'Date', hints: [] };
    const origins: Origin[] = [{ step, path: 'action.target.date', how: 'chosen' }];
    const dateOrder = orderForMessages(day, description, orderInHint(opener));
    return [{ example: day, kind: 'date', dateOrder, label, hints: [...hints, 'date'], origins, mentions: [] }];
  });
}

/** The person's today, out of those on Earth now: the one by which most of their “tomorrow”s are days that they gave. */
export function likelyToday(template: Template, steps: Step[]): string {
  const text = template.filter((part) => typeof part === 'string').join(' ');
  const given = steps.flatMap(({ action }) =>
    findDates(action.type === 'type' ? action.value.slice(0, 60) : ('target' in action && action.target?.date) || ''),
  );
  const explained = (today: string): number =>
    findRelativeDates(text, today).filter(({ days }) =>
      days.some((day) => given.some((date) => readingsFor(date, day).length > 0)),
    ).length;
  return [undefined, 'Etc/GMT+12', 'Etc/GMT-14']
    .map((timeZone) => dayIn(timeZone))
    .reduce((best, today) => (explained(today) > explained(best) ? today : best));
}

/** The entered values with their dates as such, and the days that were clicked. */
export function withDates(entered: Value[], steps: Step[], description: Description): Value[] {
  // One site writes all its dates in one order.
  const orders = new Set(
    entered.flatMap(({ example }) => wholeDate(example) ?? []).flatMap((date) => evidentOrder(date) ?? []),
  );
  const siteOrder = orders.size === 1 ? [...orders][0] : undefined;
  const typed = entered.flatMap((value) => typedDate(value, steps, description, siteOrder));
  const joined = description.days().reduce((values, day) => joinParts(values, day, steps, description), typed);
  return [...joined, ...calendarDays(steps, description)];
}
