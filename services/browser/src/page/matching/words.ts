export function tidy(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

/** The same text, whatever its letter case and spacing. */
export function fold(text: string): string {
  return tidy(text.normalize('NFKC')).toLowerCase();
}

export function withoutNumbers(text: string): string {
  return fold(text.replace(/\d+([.,]\d+)*/g, ' '));
}

export function wordsOf(text: string): string[] {
  return fold(text).match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** Only the letters and digits, which outlast slugs, escapes and formatting. */
export function essence(text: string): string {
  return wordsOf(text).join('');
}

/** From 0 to 1, by whole items, so that "Ann" has nothing in common with "Anna". */
export function overlap(one: string[], other: string[]): number {
  const [ones, others] = [new Set(one), new Set(other)];
  return ones.size + others.size === 0 ? 1 : (2 * ones.intersection(others).size) / (ones.size + others.size);
}

export function similarity(one: string, other: string): number {
  if (fold(one) === fold(other)) return 1;
  return essence(one) ? overlap(wordsOf(one), wordsOf(other)) : 0;
}

/** As "Ham (+£2)" goes on from "Ham", and "Ham hock" does not. */
export function goesOnToDetail(text: string, name: string): boolean {
  return (
    fold(text).startsWith(fold(name)) && /^(?: ?\(| [-–—·|] | \+?\p{Sc})/u.test(fold(text).slice(fold(name).length))
  );
}

/** After a sign that opens an identifier, a site writes a name without its spaces: ":fire_drill", "#fire-drill". */
export function isIdentifierFor(text: string, name: string): boolean {
  return /^[:#/]\p{L}/u.test(name) && ['_', '-'].some((joint) => fold(name).replaceAll(' ', joint) === fold(text));
}
