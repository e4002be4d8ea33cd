export const pageTextCharacters = 30_000;

/** Cuts a snapshot after a whole line, and says how to get the rest. Redact first: a cut could split a secret. */
export function capped(text: string, limit = pageTextCharacters): string {
  if (text.length <= limit) return text;
  const lineEnd = text.lastIndexOf('\n', limit);
  const kept = text.slice(0, lineEnd > limit / 2 ? lineEnd : limit).toWellFormed();
  return (
    `${kept}\n[Cut here, after ${kept.length} of ${text.length} characters. For the rest, search with browser_find, ` +
    'or call browser_snapshot with a small depth and then with the target of the part that you need.]'
  );
}
