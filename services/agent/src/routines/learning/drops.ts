import type { Step, Template } from '@watch-and-learn/contracts';
import { captionOf } from '../step-summary.ts';
import { findPhrase } from './phrases.ts';

const sideWords = new Map([
  ['before', /\b(before|above|ahead|over|in front)\b/i],
  ['after', /\b(after|below|under|beneath|behind)\b/i],
]);

/** Between two entries is both after one and before the other, and in a column. The description says which was meant. */
export function withDropAsDescribed(step: Step, description: Template): Step {
  if (step.action.type !== 'drag') return step;
  const { alternatives = [], ...action } = step.action;
  const text = description.filter((part) => typeof part === 'string').join(' ');
  const named = alternatives
    .concat({ destination: action.destination, side: action.side })
    .filter(({ side }) => side !== 'first' && side !== 'last')
    .filter(({ destination }) => captionOf(destination) && findPhrase(text, captionOf(destination) ?? '').length > 0);
  const meant = named.find(({ side = '' }) => sideWords.get(side)?.test(text)) ?? named.at(-1);
  if (!meant || (meant.destination === action.destination && meant.side === action.side)) return { ...step, action };
  return { ...step, action: { ...action, side: undefined, offset: undefined, ...meant } };
}
