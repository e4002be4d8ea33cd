import type { Template } from '@watch-and-learn/contracts';

export type TemplateSlot = Exclude<Template[number], string>;

export function parametersIn(template: Template): string[] {
  return template.flatMap((part) => (typeof part === 'string' ? [] : [part.parameter]));
}

export function fillTemplate(template: Template, valueOf: (parameter: string) => string): string {
  return template.map((part) => (typeof part === 'string' ? part : encode(valueOf(part.parameter), part))).join('');
}

function encode(value: string, { encoding }: TemplateSlot): string {
  if (encoding === 'url') return encodeURIComponent(value.toWellFormed());
  if (encoding === 'form') return new URLSearchParams({ '': value }).toString().slice(1);
  return value;
}
