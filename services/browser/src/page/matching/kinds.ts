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
