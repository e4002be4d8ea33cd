import type { Template } from '@watch-and-learn/contracts';
import { fillTemplate } from '../wording/template.ts';
import { overlaps, quotedSpans, type Span, type Token, tokenize } from '../wording/tokens.ts';
import { findPhrase, type PlacedSlot, toTemplate } from './phrases.ts';

/** A place where the description holds a value, with what shows whether it is meant as one. */
export interface Mention extends Span {
  text: string;
  quoted: boolean;
  /** The words before it, nearest first. */
  before: string[];
  after: string | undefined;
}

/** A description whose parts are claimed, one by one, as slots. */
export class Description {
  /** As shown: a slot that was given reads `{name}`. */
  readonly text: string;
  readonly #words: Token[];
  readonly #quotations: Span[];
  readonly #claims: PlacedSlot[] = [];

  constructor(template: Template) {
    let text = '';
    for (const part of template) {
      const start = text.length;
      text += fillTemplate([part], (name) => `{${name}}`);
      if (typeof part !== 'string') this.#claims.push({ start, end: text.length, slot: part });
    }
    this.text = text;
    this.#words = tokenize(text).filter((token) => token.kind === 'word');
    this.#quotations = quotedSpans(text);
  }

  /** Those that are still unclaimed. */
  mentions(value: string): Mention[] {
    if (value.trim().length > this.text.length) return [];
    return findPhrase(this.text, value)
      .filter((span) => !this.#claims.some((claim) => overlaps(claim, span)))
      .map((span) => ({
        ...span,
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
