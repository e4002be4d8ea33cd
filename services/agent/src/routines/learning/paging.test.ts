import type { Step, Target } from '@watch-and-learn/contracts';
import { expect, it } from 'vitest';
import { withoutPaging } from './paging.ts';

const click = (id: string, target: Partial<Target> = {}): Step => ({
  id,
  action: { type: 'click', target: { tag: 'a', attributes: {}, ...target } },
  effects: [],
});
const press = (key: string): Step => ({ id: key, action: { type: 'press', key }, effects: [] });
const next = click('next', { turns: 'list Orders' });
const row = (list: string) => click('row', { item: { position: '2', count: 9, list } });
const kept = (steps: Step[], description = 'Cancel order 17') => withoutPaging(steps, description).map(({ id }) => id);

it('drops the turns that led to an entry of the same list', () => {
  expect(kept([click('open'), next, next, row('list Orders')])).toEqual(['open', 'row']);
});

it('keeps a turn that led elsewhere, or nowhere', () => {
  expect(kept([next, row('list Extras'), next])).toEqual(['next', 'row', 'next']);
});

it.each(['Cancel the second order', 'Cancel order 17 on page 2'])('keeps the turns for “%s”', (description) => {
  expect(kept([next, row('list Orders')], description)).toEqual(['next', 'row']);
});

it('drops the turning of months, and the arrow keys before a suggestion', () => {
  const day = [click('field'), click('month', { turns: 'calendar' }), click('day', { date: '2031-04-14' })];
  const suggestion = [press('ArrowDown'), press('ArrowUp'), click('city', { suggestion: true })];
  expect(kept([...day, ...suggestion, press('ArrowDown')])).toEqual(['field', 'day', 'city', 'ArrowDown']);
});
