import { unescape } from 'node:querystring';
import type { Template } from '@watch-and-learn/contracts';
import { findDates } from '../wording/dates.ts';
import { encode, type TemplateSlot } from '../wording/template.ts';
import { overlaps, type Span, tokenize } from '../wording/tokens.ts';

export interface PlacedSlot extends Span {
  slot: TemplateSlot;
}

/** Where the text holds the phrase as whole words, in any letter case and spacing. */
export function findPhrase(text: string, phrase: string): Span[] {
  const [haystack, needle] = [tokenize(text), tokenize(phrase)];
  if (needle.length === 0) return [];
  const wordless = !needle.some((token) => token.kind === 'word');
  // Beside a word, a mark is punctuation.
  const isJoined = (offset: number): boolean =>
    wordless ? /[\p{L}\p{N}]/u.test(text.charAt(offset)) : isMidValue(text, offset);
  const spans: Span[] = [];
  for (const [index, { start }] of haystack.entries()) {
    const last = haystack[index + needle.length - 1];
    if (!last || start < (spans.at(-1)?.end ?? 0)) continue;
    const same = needle.every(({ key, kind }, offset) => {
      const token = haystack[index + offset];
      return token?.key === key || (kind === 'quote' && token?.kind === 'quote');
    });
    if (same && !isJoined(start - 1) && !isJoined(last.end)) spans.push({ start, end: last.end });
  }
  return spans;
}

/** Where the text holds a number such as `(555) 123-4567` with other marks between its digits, or none. */
export function findUnmasked(text: string, value: string): Span[] {
  const digitsOf = (number: string): string => number.replace(/\D/g, '');
  const digits = digitsOf(value);
  if (digits.length < 6 || !/^[\d ()+/-]+$/.test(value) || findDates(value).length > 0) return [];
  // A mask may bring its own country code.
  const forms = [digits, digitsOf(value.replace(/^\+\d+\D/, ''))];
  return [...text.matchAll(/(?<![\p{L}\p{N}])[+(]{0,2}\d[\d ()/.-]*\d(?![\p{L}\p{N}])/gu)]
    .filter(([number]) => forms.includes(digitsOf(number)))
    .map(({ 0: number, index }) => ({ start: index, end: index + number.length }));
}

type Encoded<Found> = Found & Pick<TemplateSlot, 'encoding'>;

/** As `findPhrase`, in what follows an address's host, where a site may have made a slug of the words. */
export function findInUrl(url: string, phrase: string): Encoded<Span>[] {
  const plain = searchUrl(url, (text) => findPhrase(text, phrase));
  if (plain.length > 0 || !/\S\s+\S/.test(phrase)) return plain;
  return (['slug', 'underscores'] as const).flatMap((encoding) => {
    const slug = unescape(encode(phrase, encoding));
    return searchUrl(url, (text) => findPhrase(text, slug))
      .filter(({ start, end }) => unescape(url.slice(start, end)) === slug)
      .map((span) => ({ ...span, encoding }));
  });
}

/** What `find` finds in the address once it is decoded. The names in a query are not values. */
export function searchUrl<Found extends Span>(url: string, find: (text: string) => Found[]): Encoded<Found>[] {
  const pathStart = /^[a-z]+:\/\/[^/?#]*/i.exec(url)?.[0].length ?? 0;
  const query = /^([^?#]*)\?[^#]*/.exec(url);
  const inQuery = (offset: number): boolean =>
    query !== null && offset > (query[1]?.length ?? 0) && offset < query[0].length;

  let decoded = '';
  const offsets: number[] = [];
  for (const { 0: piece, index } of url.matchAll(/%[c-f][\da-f](?:%[89ab][\da-f])+|%[\da-f]{2}|[^]/gi)) {
    if (index < pathStart) continue;
    const character = piece === '+' && inQuery(index) ? ' ' : unescape(piece);
    decoded += character;
    offsets.push(...Array.from({ length: character.length }, () => index));
  }
  return find(decoded)
    .map((found) => ({ ...found, start: offsets[found.start] ?? url.length, end: offsets[found.end] ?? url.length }))
    .filter(({ start }) => !inQuery(start) || /=[^&]*$/.test(url.slice(query?.[1]?.length, start)))
    .map((span) => ({ ...span, encoding: inQuery(span.start) && !url.includes('%20') ? 'form' : 'url' }));
}

/** Of slots that overlap, the one listed first is kept. */
export function toTemplate(text: string, slots: PlacedSlot[]): Template {
  const kept: PlacedSlot[] = [];
  for (const slot of slots) if (!kept.some((other) => overlaps(slot, other))) kept.push(slot);

  const template: Template = [];
  let offset = 0;
  for (const { start, end, slot } of kept.sort((a, b) => a.start - b.start)) {
    template.push(text.slice(offset, start), slot);
    offset = end;
  }
  return [...template, text.slice(offset)].filter((part) => part !== '');
}

/** Whether the character joins the parts of one address, number, date or time. */
function isMidValue(text: string, offset: number): boolean {
  return offset > 0 && /^(?:[\p{L}\p{N}][.@_][\p{L}\p{N}]|\d[,:-]\d)$/u.test(text.slice(offset - 1, offset + 2));
}
