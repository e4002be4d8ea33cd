import { isPoliteEnding, opensAsQuestion, withoutPoliteOpening } from './english.ts';
import { isArticle, keyOf, type Literal } from './pattern.ts';
import { insideQuotes, isUnspaced, quotedSpans, type Span, type Token, tokenize } from './tokens.ts';

/** A place where a literal occurs: tokens `from` up to `to`, and the characters they cover. */
export interface Occurrence extends Span {
  from: number;
  to: number;
  /** It shares a quotation with the text beside it. */
  cutsQuotation: boolean;
}

/** A message indexed once, so that each of many wordings is tried without reading it again. */
export class Message {
  readonly text: string;
  readonly question: boolean;
  readonly tokens: Token[];
  readonly #quotationAt: (Span | undefined)[];
  readonly #positions: Map<string, number[]>;
  readonly #found = new Map<string, Occurrence[]>();

  constructor(text: string) {
    const whole = insideQuotes(text.trim()) ?? text;
    this.question = opensAsQuestion(whole);
    this.text = withoutPoliteOpening(whole).trimEnd();
    this.tokens = tokenize(this.text);
    this.#positions = Map.groupBy(this.tokens.keys(), (index) => keyOf(this.tokens[index] as Token));
    this.#quotationAt = new Array<Span | undefined>(this.text.length).fill(undefined);
    for (const span of quotedSpans(this.text)) this.#quotationAt.fill(span, span.start, span.end);
  }

  quotationAt(offset: number): Span | undefined {
    return this.#quotationAt[offset];
  }

  /** But for articles, which may be left out. It rules out most wordings cheaply. */
  hasAll(keys: string[]): boolean {
    return keys.every((key) => this.#positions.has(key) || isArticle(key));
  }

  opening(literal: Literal): Occurrence | undefined {
    if (literal.keys.length === 0) return { from: 0, to: 0, start: 0, end: 0, cutsQuotation: false };
    return this.#read(literal, 0);
  }

  endsAfter(occurrence: Occurrence): boolean {
    const quoteFollows = this.tokens[occurrence.to]?.kind === 'quote';
    return isPoliteEnding(this.text.slice(occurrence.end + (quoteFollows ? 1 : 0)));
  }

  ending(literal: Literal): Occurrence | undefined {
    if (literal.keys.length === 0) {
      const [index, offset] = [this.tokens.length, this.text.length];
      return { from: index, to: index, start: offset, end: offset, cutsQuotation: false };
    }
    const last = this.occurrences(literal).at(-1);
    return last && this.endsAfter(last) ? last : undefined;
  }

  /** In order. An empty literal occurs between any two words. */
  occurrences(literal: Literal): Occurrence[] {
    const cacheKey = JSON.stringify(literal);
    let found = this.#found.get(cacheKey);
    if (!found) {
      const [first] = literal.keys;
      if (first === undefined) found = this.#gaps();
      else if (!literal.keys.every((key) => this.#positions.has(key))) found = [];
      else found = (this.#positions.get(first) ?? []).flatMap((from) => this.#read(literal, from) ?? []);
      this.#found.set(cacheKey, found);
    }
    return found;
  }

  #read(literal: Literal, from: number): Occurrence | undefined {
    let to = from;
    for (const key of literal.keys) {
      while (isOptional(this.tokens[to]) && this.tokens[to]?.key !== key) to++;
      if (literal.anyArticles && to > from && !isArticle(key) && isArticle(this.tokens[to]?.key)) to++;
      const token = this.tokens[to++];
      if (!token || keyOf(token) !== key) return undefined;
    }
    if ((literal.spaceBefore && this.#joined(from)) || (literal.spaceAfter && this.#joined(to))) return undefined;
    const [start, end] = [this.tokens[from]?.start ?? 0, this.tokens[to - 1]?.end ?? 0];
    const cutsBefore = (this.quotationAt(start)?.start ?? start) < start - 1;
    const cutsAfter = (this.quotationAt(end - 1)?.end ?? end) > end + 1;
    return { from, to, start, end, cutsQuotation: cutsBefore || cutsAfter };
  }

  #gaps(): Occurrence[] {
    return this.tokens.flatMap(({ start }, index) => {
      if (!/\s/.test(this.text.charAt(start - 1))) return [];
      const cutsQuotation = (this.quotationAt(start)?.start ?? start) < start;
      return [{ from: index, to: index, start, end: start, cutsQuotation }];
    });
  }

  /** Whether the token runs on from the one before, as “to” does in `ann.to@example.com`. */
  #joined(index: number): boolean {
    const [before, after] = [this.tokens[index - 1], this.tokens[index]];
    if (!before || !after || before.end < after.start) return false;
    return ![before, after].some((token) => token.kind === 'quote' || isUnspaced(token)) && !this.#isClause(index);
  }

  /** A comma between words parts them; the one in `1,000` does not. */
  #isClause(index: number): boolean {
    const [before, after] = [this.tokens[index - 1], this.tokens[index]];
    if (before?.kind !== 'pause' && after?.kind !== 'pause') return false;
    const comma = before?.kind === 'pause' ? before.start : (after?.start ?? 0);
    return !/^\d.\d$/.test(this.text.slice(comma - 1, comma + 2));
  }
}

function isOptional(token: Token | undefined): boolean {
  return token?.kind === 'quote' || token?.kind === 'pause';
}
