import type { Template } from '@watch-and-learn/contracts';
import { isDay, spellDay } from './dates.ts';
import { readList } from './lists.ts';

export type TemplateSlot = Exclude<Template[number], string>;

export function parametersIn(template: Template): string[] {
  return template.flatMap((part) => (typeof part === 'string' ? [] : [part.parameter]));
}

export function fillTemplate(template: Template, valueOf: (parameter: string) => string): string {
  return template
    .map((part) => (typeof part === 'string' ? part : encode(spell(valueOf(part.parameter), part), part.encoding)))
    .join('');
}

function spell(value: string, { format, separator }: TemplateSlot): string {
  if (format !== undefined && isDay(value)) return spellDay(value, format);
  return separator === undefined ? value : (readList(value) ?? [value]).join(separator);
}

/** 14:30 for 2:30 pm. */
function onTheClock(time: string): string {
  if (/^(?:noon|midday)$/i.test(time)) return '12:00';
  const [, hour, minutes = '00', half] = /^(\d\d?)(?:[:.h](\d\d))? ?(?:([ap])\.?m\.?)?$/i.exec(time) ?? [];
  // A bare 3 may be either.
  if (hour === undefined || (half ? Number(hour) > 12 : !/\D/.test(time.trim()))) return time;
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  return `${String(hours).padStart(2, '0')}:${minutes}`;
}

export function encode(value: string, encoding: TemplateSlot['encoding']): string {
  if (encoding === 'url') return encodeURIComponent(value.toWellFormed());
  if (encoding === 'form') return new URLSearchParams({ '': value }).toString().slice(1);
  if (encoding === 'slug')
    return encode(
      value
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu)
        ?.join('-') ?? value,
      'url',
    );
  if (encoding === 'clock') return onTheClock(value);
  if (encoding === 'ungrouped') return value.replace(/(?<=\d),(?=\d{3}(?!\d))/g, '');
  if (encoding === 'underscores') return encode(value.trim().replace(/\s+/g, '_'), 'url');
  return value;
}
