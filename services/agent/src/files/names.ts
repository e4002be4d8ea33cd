import { limits } from '@watch-and-learn/contracts';

/** Its last part, without control characters or the marks that could show “fdp.exe” backwards. */
export function plainName(name: string): string {
  const last = name.toWellFormed().normalize('NFC').split(/[/\\]/).at(-1) ?? '';
  const characters = [...last.replace(/[\p{Cc}\p{Bidi_Control}]/gu, '').trim()];
  const extension = /\.\w{1,10}$/.exec(characters.join(''))?.[0] ?? '';
  const stem = characters.slice(0, Math.min(characters.length, limits.fileNameBytes) - extension.length);
  while (Buffer.byteLength(stem.join('') + extension) > limits.fileNameBytes) stem.pop();
  return (stem.join('') + extension).replace(/^\.{0,2}$/, 'file');
}

/** The same for names that a person would take for the same. */
export function nameKey(name: string): string {
  return name.trim().normalize('NFC').toLowerCase();
}
