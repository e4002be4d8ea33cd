import { fold } from '../../page/matching/words.ts';

/** Without what a mask adds. A decimal point and a minus sign change a number, so they stay. */
function unformatted(text: string): string {
  return fold(text)
    .replace(/(?<=\d)\.0+$/, '')
    .replace(/(?<=\d)\.(?=\d)|^-(?=\d)|([^\p{L}\p{N}])/gu, (match, ornament?: string) => (ornament ? '' : match));
}

function gapsIn(text: string): number {
  return text.match(/(?<=\p{L})[\s\p{P}]+(?=\p{L})/gu)?.length ?? 0;
}

/** Whether a field holds what was typed, though it may have changed the letter case or the punctuation. */
export function holdsValue(typed: string, held: string): boolean {
  if (fold(typed) === fold(held)) return true;
  return unformatted(typed) !== '' && unformatted(typed) === unformatted(held) && gapsIn(held) >= gapsIn(typed);
}
