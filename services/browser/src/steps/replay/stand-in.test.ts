import type { Step, Target } from '@watch-and-learn/contracts';
import { expect, it } from 'vitest';
import { refusalOf, type StandIn } from './stand-in.ts';

const control = (role: string, name: string, row?: string): Target => ({
  ...{ tag: role === 'textbox' ? 'input' : 'div', role, name, attributes: {} },
  ...(row && { row: { texts: [row, name], identity: row } }),
});

function refusal(taught: Target, slotted: string[], standIn: Omit<StandIn, 'secret'>) {
  const step: Step = { id: 's', action: { type: 'click', target: taught }, effects: [] };
  return refusalOf(step, { target: taught, slotted }, { ...standIn, secret: false });
}

it.each<[string, Omit<StandIn, 'secret'>, RegExp | undefined]>([
  ['renamed in its row', { target: control('link', 'Change', 'Ann') }, undefined],
  ['in a near row', { target: control('button', 'Edit', 'Anna') }, /row of "Ann"/],
  ['a checkbox', { target: control('checkbox', 'Edit', 'Ann') }, /kind/],
  ['in its row’s menu', { target: control('menuitem', 'Edit'), opener: control('button', 'More', 'Ann') }, undefined],
  ['in another’s menu', { target: control('menuitem', 'Edit'), opener: control('button', 'More', 'Bob') }, /row/],
  [
    'in another row, after its menu',
    { target: control('link', 'Edit', 'Bob'), opener: control('button', 'More', 'Ann') },
    /row/,
  ],
])('a row’s button, %s', (_, standIn, expected) => {
  expect(refusal(control('button', 'Edit', 'Ann'), ['row.identity'], standIn)).toEqual(
    expected && expect.stringMatching(expected),
  );
});

it('holds a caption to its value', () => {
  expect(refusal(control('link', 'Ann'), ['name'], { target: control('button', 'Ann Lee') })).toContain('does not say');
  expect(refusal(control('link', 'Ann'), ['name'], { target: control('tab', 'ann') })).toBeUndefined();
});

it('keeps secrets and ordinary text to their own fields', () => {
  const target = control('textbox', 'Word');
  const typing = (isSecret: boolean, secret: boolean) => {
    const action = { type: 'type', target, value: '', ...(isSecret && { secret: { name: 'held' } }) } as const;
    return refusalOf({ id: 's', action, effects: [] }, { target, slotted: [] }, { target, secret });
  };
  expect([typing(true, false), typing(false, true), typing(true, true)].map(Boolean)).toEqual([true, true, false]);
});
