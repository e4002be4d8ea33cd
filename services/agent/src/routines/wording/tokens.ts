export interface Span {
  start: number;
  end: number;
}

export interface Token extends Span {
  /** What is compared: lower case, in one Unicode form. */
  key: string;
  /** A `pause` is a comma or the like, which people put in or leave out at will. */
  kind: 'word' | 'quote' | 'pause' | 'symbol';
}

/** Scripts written with no spaces, where any character may begin a word. */
const unspaced = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}ー]`;
const letter = String.raw`[[\p{L}\p{N}\p{M}]--${unspaced}]`;
const tokenPattern = new RegExp(
  String.raw`(?<word>${unspaced}\p{M}*|${letter}+)|(?<apostrophe>(?<=${letter})['’](?=${letter}))|\S`,
  'gv',
);
const spacedLetter = new RegExp(letter, 'v');
const unspacedLetter = new RegExp(unspaced, 'v');

/** Quotation marks by family, so that a straight mark may close a curly one. */
const quoteFamilies = ['"“”„', "'‘’", '«»', '「」', '`'];

export function tokenize(text: string): Token[] {
  return Array.from(text.matchAll(tokenPattern), (match): Token => {
    const span = { start: match.index, end: match.index + match[0].length };
    if (match.groups?.apostrophe) return { ...span, key: "'", kind: 'symbol' };
    return { ...span, key: fold(match[0]), kind: match.groups?.word ? 'word' : punctuationKind(match[0]) };
  });
}

export function wordsOf(text: string): string[] {
  return tokenize(text)
    .filter((token) => token.kind === 'word')
    .map((token) => token.key);
}

export function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase();
}

export function isUnspaced(token: Token): boolean {
  return unspacedLetter.test(token.key);
}

/** The outermost quotations, marks included. A lone mark, as in `5" nail`, makes none. */
export function quotedSpans(text: string): Span[] {
  const opened = new Map<string | undefined, number[]>(quoteFamilies.map((family) => [family, []]));
  const spans: Span[] = [];
  for (const { kind, start, end } of tokenize(text)) {
    if (kind !== 'quote') continue;
    const stack = opened.get(quoteFamilies.find((family) => family.includes(text.charAt(start)))) ?? [];
    const [before, after] = [text.charAt(start - 1), text.charAt(end)];
    const opensWord = /\s/.test(before) && /[^\s.,;]/.test(after);
    const opening = spacedLetter.test(after) || opensWord ? undefined : stack.pop();
    if (opening !== undefined) spans.push({ start: opening, end });
    else if (!spacedLetter.test(before)) stack.push(start);
  }

  const outermost: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    if (span.start >= (outermost.at(-1)?.end ?? 0)) outermost.push(span);
  }
  return outermost;
}

/** What is between the marks, if the whole text is one quotation. */
export function insideQuotes(text: string): string | undefined {
  const [span] = quotedSpans(text);
  return span?.start === 0 && span.end === text.length ? text.slice(1, -1) : undefined;
}

export function overlaps(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

function punctuationKind(character: string): Token['kind'] {
  if (quoteFamilies.some((family) => family.includes(character))) return 'quote';
  return ',;:，、：'.includes(character) ? 'pause' : 'symbol';
}
