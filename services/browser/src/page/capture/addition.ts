import type { ActionOf } from '@watch-and-learn/contracts';

export type Addition = Required<Pick<ActionOf<'type'>, 'value' | 'placement' | 'separator'>>;

function split(kept: string, whole: string): Addition | undefined {
  if (whole.startsWith(kept)) {
    const rest = whole.slice(kept.length);
    if (/\d[.,]?$/.test(kept) && /^[.,]?\d/.test(rest)) return undefined;
    return { value: rest.trimStart(), placement: 'after', separator: rest.slice(0, -rest.trimStart().length) };
  }
  if (!whole.endsWith(kept)) return undefined;
  const rest = whole.slice(0, -kept.length);
  if (/\d[.,]?$/.test(rest) && /^\d/.test(kept)) return undefined;
  return { value: rest.trimEnd(), placement: 'before', separator: rest.slice(rest.trimEnd().length) };
}

/** What was added at one end of a field's words. Its value is empty if that was only white space. */
export function additionTo(initial: string, now: string, multiline: boolean): Addition | undefined {
  const kept = initial.trim();
  const addition = /\p{L}/u.test(kept) ? split(kept, now.trim()) : undefined;
  if (!addition || multiline || /\s/.test(kept)) return addition;
  // One word may be a mask's prefix or unit, such as "INV-" or " kg", or the start of a longer word.
  return initial === kept && addition.separator !== '' && /\p{L}/u.test(addition.value) ? addition : undefined;
}
