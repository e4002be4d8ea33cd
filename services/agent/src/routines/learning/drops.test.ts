import type { Step } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import { withDropAsDescribed } from './drops.ts';

const text = (text: string) => ({ tag: 'div', text, attributes: {} });
const step: Step = {
  id: 'drag',
  effects: [],
  action: {
    type: 'drag',
    target: text('Tea'),
    destination: text('Done'),
    side: 'inside',
    alternatives: [
      { destination: text('Milk'), side: 'before' },
      { destination: text('Eggs'), side: 'after' },
    ],
  },
};

test.each([
  ['Move Tea to Done', 'inside', 'Done'],
  ['Finish Tea', 'inside', 'Done'],
  ['Put Tea above milk in Done', 'before', 'Milk'],
  ['Put Tea next to Eggs', 'after', 'Eggs'],
  ['Move Tea, which goes with Milk, below Eggs', 'after', 'Eggs'],
  ['Move Tea to Done, as with Milk', 'inside', 'Done'],
])('%j drops it %s %s', (description, side, destination) => {
  expect(withDropAsDescribed(step, [description]).action).toEqual({
    type: 'drag',
    target: text('Tea'),
    destination: text(destination),
    side,
  });
});
