/** With any apostrophes already before it, so that `unguard` gives back just what `guard` was given. */
const formulaLike = /^'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

/** A spreadsheet takes a CSV cell that begins with an apostrophe for text. */
export function guard(cell: string): string {
  return formulaLike.test(cell) ? `'${cell}` : cell;
}

/** So that rows of a results file can run again, and `'+47 22 00` is typed as `+47 22 00`. */
export function unguard(cell: string): string {
  return cell.startsWith("'") && formulaLike.test(cell) ? cell.slice(1) : cell;
}
