import { unescape } from 'node:querystring';
import type { Template } from '@watch-and-learn/contracts';
import type { TemplateSlot } from '../wording/template.ts';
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

/** As `findPhrase`, in what follows an address's host. The names in a query are not values. */
export function findInUrl(url: string, phrase: string): (Span & { encoding: 'url' | 'form' })[] {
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
  return findPhrase(decoded, phrase)
    .map(({ start, end }) => ({ start: offsets[start] ?? url.length, end: offsets[end] ?? url.length }))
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
