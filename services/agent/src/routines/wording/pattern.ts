import type { Template } from '@watch-and-learn/contracts';
import { functionWords, withoutPoliteOpening } from './english.ts';
import { parametersIn } from './template.ts';
import { type Token, tokenize } from './tokens.ts';

/** The fixed text before, between or after slots. */
export interface Literal {
  keys: string[];
  /** Whether a space parts it from the slot on that side. */
  spaceBefore: boolean;
  spaceAfter: boolean;
  /** It ends by opening a quotation around the next slot. */
  opensQuotation: boolean;
  /** A message may have any article between its words, or none. */
  anyArticles?: boolean;
}

/** A wording made ready for matching: one more literal than slots, any of which may be empty. */
export interface Pattern {
  literals: Literal[];
  slots: string[];
  /** The same for wordings that differ only in spelling and in the names of their slots. */
  identity: string;
  words: number;
  /** Words that say something about the task. */
  tellingWords: number;
  /** Some fixed text is quoted, so a quotation in a message need not be one value. */
  quotesFixedText: boolean;
}

export function compileWording(wording: Template): Pattern {
  const texts = [''];
  for (const part of wording) {
    texts.push(typeof part === 'string' ? `${texts.pop()}${part}` : '');
  }
  texts[0] = withoutPoliteOpening(texts[0] ?? '');
  texts.push((texts.pop() ?? '').trimEnd().replace(/(?:,? please)?[.!?。]?$/i, ''));

  const tokens = texts.map(tokenizeFixedText);
  const literals = texts.map((text, index): Literal => {
    const betweenSlots = index > 0 && index < texts.length - 1;
    return {
      keys: significant(tokens[index] ?? [], betweenSlots).map(keyOf),
      spaceBefore: /^["'”’,;:]*\s/.test(text),
      spaceAfter: /\s["'“‘]?$/.test(text),
      opensQuotation: /["'“‘]$/.test(text),
    };
  });
  const words = tokens.flat().filter((token) => token.kind === 'word');
  return {
    literals,
    slots: parametersIn(wording),
    identity: JSON.stringify(literals.map((literal) => literal.keys)),
    words: words.length,
    tellingWords: words.filter((word) => !functionWords.has(word.key)).length,
    quotesFixedText: tokens.some((list, index) =>
      list.some((token) => token.kind === 'quote' && token.start > 0 && token.end < (texts[index]?.length ?? 0)),
    ),
  };
}

/** “Add supplier {name}” and “Add a supplier {name}” for “Add the supplier {name}”. One beside a value stays. */
export function withAnyArticles(pattern: Pattern): Pattern {
  const literals = pattern.literals.map((literal) => ({
    ...literal,
    keys: literal.keys.filter((key, index, keys) => !isArticle(key) || index === 0 || index === keys.length - 1),
    anyArticles: true,
  }));
  return { ...pattern, literals };
}

export function isArticle(key: string | undefined): boolean {
  return key === 'a' || key === 'an' || key === 'the';
}

/** “a” and “an” follow the value after them, so they count as one word. */
export function keyOf(token: Token): string {
  return token.key === 'an' ? 'a' : token.key;
}

/** The apostrophe of `{name}'s` is no quotation mark. */
function tokenizeFixedText(text: string): Token[] {
  const tokens = tokenize(text);
  return /^['’]s\b/i.test(text) ? tokens.with(0, { start: 0, end: 1, key: "'", kind: 'symbol' }) : tokens;
}

/** A comma matters only where nothing else parts two slots. */
function significant(tokens: Token[], betweenSlots: boolean): Token[] {
  const firm = tokens.filter((token) => token.kind === 'word' || token.kind === 'symbol');
  return firm.length === 0 && betweenSlots ? tokens.filter((token) => token.kind === 'pause') : firm;
}
