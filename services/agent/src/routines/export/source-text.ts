/** The only ways in which a routine's text enters a script. */

/** Line ends, terminal controls, halves of characters, and what reorders text for a reader. */
const unseen = /[\p{Cc}\p{Cs}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

function escaped(text: string, signs: RegExp): string {
  return text
    .replace(signs, '\\$&')
    .replace(unseen, (sign) => (sign === '\n' ? '\\n' : `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`));
}

export function quoted(text: string): string {
  return `'${escaped(text, /['\\]/g)}'`;
}

/** Fixed text, or an expression. */
export type Piece = string | { code: string };

export function joined(pieces: Piece[]): string {
  const [first = '', ...rest] = pieces.filter((piece) => piece !== '');
  if (rest.length === 0) return typeof first === 'string' ? quoted(first) : first.code;
  const parts = pieces.map((piece) => (typeof piece === 'string' ? escaped(piece, /[`\\$]/g) : `\${${piece.code}}`));
  return `\`${parts.join('')}\``;
}

export function oneLine(text: string): string {
  return text.replace(unseen, ' ');
}

export function comment(text: string): string {
  return `// ${oneLine(text)}`.trimEnd();
}

export function property(object: string, key: string): string {
  return /^[A-Za-z_]\w*$/.test(key) ? `${object}.${key}` : `${object}[${quoted(key)}]`;
}

/** From keys of our own and expressions. Those without one are left out. */
export function objectOf(fields: Record<string, string | number | false | undefined>): string | undefined {
  const given = Object.entries(fields).filter(([, code]) => code !== undefined && code !== false);
  return given.length > 0 ? `{ ${given.map(([key, code]) => `${key}: ${code}`).join(', ')} }` : undefined;
}

export function call(name: string, ...inputs: (string | number | undefined)[]): string {
  return `${name}(${inputs.filter((input) => input !== undefined).join(', ')})`;
}

export function indented(lines: string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}

export function withAttribute(name: string, value: string): string {
  return `[${name}="${value.replace(/["\\\p{Cc}]/gu, (sign) => `\\${sign.charCodeAt(0).toString(16)} `)}"]`;
}
