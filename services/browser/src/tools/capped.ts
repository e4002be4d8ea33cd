export const pageTextCharacters = 30_000;

/** Cuts a snapshot after a whole line, and says how to get the rest. Redact first: a cut could split a secret. */
export function capped(text: string): string {
  if (text.length <= pageTextCharacters) return text;
  const lineEnd = text.lastIndexOf('\n', pageTextCharacters);
  const kept = text.slice(0, lineEnd > pageTextCharacters / 2 ? lineEnd : pageTextCharacters).toWellFormed();
  return (
    `${kept}\n[Cut here, after ${kept.length} of ${text.length} characters. For the rest, search with browser_find, ` +
    'or call browser_snapshot with a small depth and then with the target of the part that you need.]'
  );
}
