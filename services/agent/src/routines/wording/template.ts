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
  if (encoding === 'underscores') return encode(value.trim().replace(/\s+/g, '_'), 'url');
  return value;
}
