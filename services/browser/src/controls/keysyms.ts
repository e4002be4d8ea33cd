export const shiftKeysyms = [0xffe1, 0xffe2] as const;
const unicodeBase = 0x01000000;

/** Caps Lock, Num Lock and AltGr: the person's own keyboard has already applied them. */
const alreadyApplied = new Set([0xffe5, 0xffe6, 0xff7f, 0xff7e, 0xfe03, 0xfe11]);
const isoLeftTab = 0xfe20;
const tab = 0xff09;

/** How a keysym gets into the browser, whose X server has a US keyboard. */
export type KeyRoute =
  | { by: 'nothing' }
  /** On that keyboard; `shift` is the state that its character needs. */
  | { by: 'key'; keysym: number; shift?: boolean }
  /** Not on that keyboard: a spare key is bound to it. */
  | { by: 'spare-key'; keysym: number }
  /** A pasted line break or tab, whose key would submit a form or leave the field. */
  | { by: 'text'; text: string };

function characterRoute(codePoint: number): KeyRoute {
  if (codePoint > 0x10ffff) return { by: 'nothing' };
  const character = String.fromCodePoint(codePoint);
  if (character === '\n' || character === '\t') return { by: 'text', text: character };
  if (/[\p{Control}\p{Surrogate}]/u.test(character)) return { by: 'nothing' };
  if (character === ' ') return { by: 'key', keysym: codePoint };
  if (codePoint < 0x80) return { by: 'key', keysym: codePoint, shift: /[A-Z~!@#$%^&*()_+{}|:"<>?]/.test(character) };
  return { by: 'spare-key', keysym: codePoint < 0x100 ? codePoint : unicodeBase + codePoint };
}

/** Tab, Enter, Escape, a function key, or any key with Control, Alt or Meta. */
export function mayMoveFocus(keysym: number, held: number[]): boolean {
  const isFunctionKey = keysym >= 0xffbe && keysym <= 0xffc9;
  const isShortcut = held.some((each) => each >= 0xffe3 && each <= 0xffec);
  return [tab, 0xff0d, 0xff8d, 0xff1b].includes(keysym) || isFunctionKey || isShortcut;
}

export function routeOf(keysym: number): KeyRoute {
  if (keysym < 0x100) return characterRoute(keysym);
  if (keysym >>> 24 === 1) return characterRoute(keysym - unicodeBase);
  if (alreadyApplied.has(keysym)) return { by: 'nothing' };
  if (keysym === isoLeftTab) return { by: 'key', keysym: tab };
  // The keypad's digits and signs are their ASCII codes plus 0xff80.
  if (keysym >= 0xffaa && keysym <= 0xffbd) return characterRoute(keysym - 0xff80);
  // Below the function keys lie the older keysyms of other scripts, and the dead keys.
  return keysym < 0xff00 ? { by: 'spare-key', keysym } : { by: 'key', keysym };
}
