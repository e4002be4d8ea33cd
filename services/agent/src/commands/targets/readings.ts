import { parseOrdinal } from '../../routines/wording/english.ts';
import { insideQuotes, quotedSpans } from '../../routines/wording/tokens.ts';

export type Kind = 'link' | 'button' | 'tab' | 'result' | 'field' | 'checkbox' | 'radio' | 'list' | 'any';

/** One way to understand the words for a target. */
export interface Reading {
  name?: string;
  kind?: Kind;
  /** From 0, or -1 for the last. */
  ordinal?: number;
  row?: string;
  /** As `ordinal`, for “in row 2”. */
  rowNumber?: number;
}

const kindWords: [Kind, string][] = [
  ['checkbox', 'check ?box|tick ?box|switch|toggle'],
  ['radio', 'radio button|radio'],
  ['link', 'link'],
  ['button', 'button'],
  ['tab', 'tab'],
  ['result', '(?:search )?result'],
  ['field', '(?:text|input) (?:field|box|area)|textbox|textarea|field|input'],
  ['list', 'drop-?down(?: menu| list)?|list|select'],
  ['any', 'box|bar|icon|menu item|menu|option|item|one'],
];

/** The most literal first: “first name” is a field's name before it is the first of several. */
export function readingsOf(phrase: string): Reading[] {
  const words = phrase.replace(/\s+/g, ' ').replace(/ (?:on|of) (?:the|this) page$/i, '');
  const readings = [{ name: unquote(phrase) }, ...plainReadings(words)];
  const [, what, digits, place = ''] =
    /^(.+) (?:in|on|of|for) (?:the )?(?:row (?:number |#)?([1-9]\d*)|(\S+) row)$/i.exec(words) ?? [];
  const rowNumber = digits ? Number(digits) - 1 : parseOrdinal(place);
  if (what && rowNumber !== undefined)
    return [...readings, ...plainReadings(what).map((reading) => ({ ...reading, rowNumber }))];

  const quotations = quotedSpans(words);
  for (const { 0: link, index } of words.matchAll(
    / (?:next to|beside|for|of|(?:in|on)(?: the)?(?: row(?: for| of| with)?)?) /gi,
  )) {
    if (quotations.some(({ start, end }) => start < index && index < end)) continue;
    const row = unquote(words.slice(index + link.length).replace(/(?:['’]s)? row$/i, ''));
    readings.push(...plainReadings(words.slice(0, index)).map((reading) => ({ ...reading, row })));
  }
  return readings;
}

function plainReadings(phrase: string): Reading[] {
  const words = phrase.replace(/^(?:the|my) /i, '');
  // “The menu” may be the thing called Menu.
  const readings = [{ name: unquote(words) }, ...withKind(words)];
  const [first = '', ...rest] = words.split(' ');
  const ordinal = parseOrdinal(first);
  if (ordinal === undefined || /^name\b/i.test(rest.join(' '))) return readings;
  const counted = rest.join(' ');
  const byKind = withKind(counted);
  const byName = counted && byKind.every(({ name }) => name !== undefined) ? [{ name: unquote(counted) }] : [];
  return [...readings, ...[...byName, ...byKind].map((reading) => ({ ...reading, ordinal }))];
}

function withKind(words: string): Reading[] {
  for (const [kind, nouns] of kindWords) {
    const match = new RegExp(
      `^(?:${nouns})(?: (?:(?:named|called|labell?ed|that says) )?(.+))?$|^(.+?) (?:${nouns})$`,
      'i',
    ).exec(words);
    if (!match) continue;
    const name = match[1] ?? match[2];
    if (name) return [{ kind, name: unquote(name) }];
    // Anything at all may be called an icon or an item.
    if (kind === 'any' && !/^(?:box|bar)$/i.test(words)) return [];
    // “The text field” may be the field called Text.
    return /^text /i.test(words) ? [{ kind, name: 'text' }, { kind }] : [{ kind }];
  }
  return [];
}

function unquote(words: string): string {
  return insideQuotes(words) ?? words;
}
