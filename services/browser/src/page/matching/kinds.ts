import type { Target } from '@watch-and-learn/contracts';

export const buttonTypes = ['button', 'submit', 'reset', 'image', 'file', 'hidden'];

export type Kind = 'field' | 'select' | 'checkbox' | 'radio' | 'button' | 'other';

/** A redesign may turn a link into a button, but never a button into a field. */
export function kindOf({ tag, role, attributes }: Target): Kind {
  if (tag === 'select') return 'select';
  if (role === 'checkbox' || role === 'switch') return 'checkbox';
  if (role === 'radio') return 'radio';
  if (tag === 'input') return buttonTypes.includes(attributes.type ?? '') ? 'button' : 'field';
  if (tag === 'textarea' || role === 'textbox' || role === 'searchbox') return 'field';
  return role === 'button' || role === 'link' ? 'button' : 'other';
}

/** It holds a value, so its caption says what it is and not what it does. */
export function isInput(target: Target): boolean {
  return !['button', 'other'].includes(kindOf(target)) || ['combobox', 'slider'].includes(target.role ?? '');
}

/** Whatever its markup, it is there to be pressed. */
export function isPressable(target: Target): boolean {
  const { tag, role } = target;
  if (kindOf(target) !== 'other') return kindOf(target) === 'button';
  return role ? ['menuitem', 'tab'].includes(role) : ['a', 'div', 'span', 'summary'].includes(tag);
}

/** A dropdown's own words are whatever has been chosen in it. */
export function showsChoice(target: Target): boolean {
  const opens = target.role === 'combobox' || /^(listbox|menu|true)$/.test(target.attributes['aria-haspopup'] ?? '');
  return opens && ['button', 'other'].includes(kindOf(target));
}
