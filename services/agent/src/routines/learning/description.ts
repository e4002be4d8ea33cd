import type { Template } from '@watch-and-learn/contracts';
import { completeRangeEnd, dayOf, findDates, readingsFor, type WrittenDate, yearOf } from '../wording/dates.ts';
import { functionWords } from '../wording/english.ts';
import { listJoint } from '../wording/lists.ts';
import { dayIn, findRelativeDates, type RelativeDate } from '../wording/relative-dates.ts';
import { fillTemplate } from '../wording/template.ts';
import { overlaps, quotedSpans, type Span, type Token, tokenize } from '../wording/tokens.ts';
import { findPhrase, findUnmasked, type PlacedSlot, toTemplate } from './phrases.ts';

/** A place where the description holds a value, with what shows whether it is meant as one. */
export interface Mention extends Span {
  text: string;
  quoted: boolean;
  /** The words before it, nearest first. */
  before: string[];
  after: string | undefined;
}

/** With the bare day at either end of a range such as “14 to 16 March”. */
function datesIn(text: string): WrittenDate[] {
  return findDates(text).flatMap((date, _, dates) => {
    const [before, written, after] = [
      text.slice(0, date.start),
      text.slice(date.start, date.end),
      text.slice(date.end),
    ];
    const ends = [
      ['start', 0, /\b(\d\d?(?:st|nd|rd|th)?)(?: (?:to|until|till|and) (?:the )?| ?[-–] ?)$/d.exec(before)],
      ['end', date.end, /^(?: (?:to|until|till) (?:the )?| ?[-–] ?)(\d\d?(?:st|nd|rd|th)?)\b/d.exec(after)],
    ] as const;
    const bare = ends.flatMap(([side, offset, match]) => {
      const [start = 0, end = 0] = match?.indices?.[1] ?? [];
      const full = findDates(completeRangeEnd(match?.[1] ?? '', written, side) ?? '');
      return full.map((each) => ({ ...each, start: offset + start, end: offset + end }));
    });
    return [date, ...bare.filter((end) => !dates.some((other) => overlaps(end, other)))];
  });
}

/** A description whose parts are claimed, one by one, as slots. */
export class Description {
  /** As shown: a slot that was given reads `{name}`. */
  readonly text: string;
  readonly #words: Token[];
  readonly #quotations: Span[];
  readonly #today: string;
  readonly #dates: WrittenDate[];
  readonly #relativeDates: RelativeDate[];
  readonly #claims: PlacedSlot[] = [];

  constructor(template: Template, today = dayIn(undefined)) {
    this.#today = today;
    let text = '';
    for (const part of template) {
      const start = text.length;
      text += fillTemplate([part], (name) => `{${name}}`);
      if (typeof part !== 'string') this.#claims.push({ start, end: text.length, slot: part });
    }
    this.text = text;
    this.#words = tokenize(text).filter((token) => token.kind === 'word');
    this.#quotations = quotedSpans(text);
    this.#dates = datesIn(text);
    this.#relativeDates = findRelativeDates(text, today).filter(
      (relative) => !this.#dates.some((date) => overlaps(date, relative)),
    );
  }

  /** Those that are still unclaimed. */
  mentions(value: string): Mention[] {
    if (value.trim().length > this.text.length) return [];
    const spans = findPhrase(this.text, value);
    return this.#unclaimed(spans.length > 0 ? spans : findUnmasked(this.text, value));
  }

  /** In any spelling. */
  dateMentions(day: string): Mention[] {
    const written = this.#dates.filter((date) => readingsFor(date, day).length > 0);
    const relative = this.#relativeDates.filter(({ days }) => days.includes(day));
    return this.#unclaimed([...written, ...relative]);
  }

  /** Those that a date with no year may be in, likeliest first. */
  years(): number[] {
    const now = yearOf(this.#today);
    const written = this.#dates.flatMap(({ readings }) =>
      readings.flatMap(({ year = 0 }) => (year > 1000 ? year : [])),
    );
    return [...new Set([...written, now, now + 1, now - 1])];
  }

  /** Every day that one of its dates may mean. */
  days(): string[] {
    const readings = this.#dates.flatMap((date) => date.readings);
    const written = this.years().flatMap((year) => readings.flatMap((reading) => dayOf(reading, year) ?? []));
    return [...new Set([...written, ...this.#relativeDates.flatMap(({ days }) => days)])];
  }

  /** Where the items stand one after the other, in any order. */
  listMentions(items: string[]): Mention[] {
    const all = items.flatMap((item) => this.mentions(item).map((mention) => ({ ...mention, item })));
    all.sort((a, b) => a.start - b.start);
    return all.flatMap((_, index) => {
      const run = all.slice(index, index + items.length);
      const joints = run.slice(1).map(({ start }, before) => this.text.slice(run[before]?.end, start));
      const isList =
        new Set(run.map(({ item }) => item)).size === items.length && joints.every((joint) => listJoint.test(joint));
      return isList ? this.spanning(run) : [];
    });
  }

  /** From the first to the last, with the quotation marks that these have as items. */
  spanning(mentions: Mention[]): Mention[] {
    const marks = ({ quoted }: Mention): number => Number(quoted && mentions.length > 1);
    const start = Math.min(...mentions.map((mention) => mention.start - marks(mention)));
    return this.#unclaimed([{ start, end: Math.max(...mentions.map((mention) => mention.end + marks(mention))) }]);
  }

  /** Capitalised words in the middle of a sentence, with those that follow them. */
  names(): string[] {
    const found = this.text.match(/(?<=[\p{L}\p{N},:] )\p{Lu}[\p{L}\p{M}]+(?:[ -]\p{Lu}[\p{L}\p{M}]+)*/gu) ?? [];
    return found.filter((name) => !functionWords.has(name.toLowerCase()));
  }

  #unclaimed(spans: Span[]): Mention[] {
    return spans
      .filter((span) => !this.#claims.some((claim) => overlaps(claim, span)))
      .map((span) => ({
        start: span.start,
        end: span.end,
        text: this.text.slice(span.start, span.end),
        quoted: this.#quotations.some(({ start, end }) => start === span.start - 1 && end === span.end + 1),
        before: this.#words
          .filter((word) => word.end <= span.start)
          .map((word) => word.key)
          .reverse(),
        after: this.#words.find((word) => word.start >= span.end)?.key,
      }));
  }

  /** Quotations and words with a digit: meant as values even where they are only part of what the page says. */
  markedPhrases(): string[] {
    const quoted = this.#quotations.map(({ start, end }) => this.text.slice(start + 1, end - 1));
    const codes = this.text.match(/[\p{L}\p{N}]+(?:[-_.][\p{L}\p{N}]+)*/gu) ?? [];
    return [...quoted, ...codes.filter((code) => code.length > 1 && /\d/.test(code))];
  }

  claim({ start, end }: Span, parameter: string): void {
    this.#claims.push({ start, end, slot: { parameter } });
  }

  wording(): Template {
    return toTemplate(this.text, this.#claims);
  }
}
