import type { Action, Demonstration, Effect, TrailStep } from '@watch-and-learn/contracts';
import { secretMask } from '@watch-and-learn/contracts';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeRun } from './description.ts';
import { withoutDetours } from './detours.ts';

const site = 'https://site.test';
type More = Partial<Omit<TrailStep, 'step'>> & { effects?: Effect[]; to?: string };
type Move = [id: string, action: Action, more?: More];

const target = (name: string) => ({ tag: 'button', name, attributes: {} });
const click = (name: string, more?: More): Move => [name, { type: 'click', target: target(name) }, more];
const type = (name: string, value: string, more?: More): Move => [
  `${name}=${value}`,
  { type: 'type', target: target(name), value },
  more,
];
const go = (to: string): Move => [to, { type: 'navigate', url: site + to }, { to }];
const back = (to: string): Move => ['back', { type: 'history', move: 'back' }, { to }];
const tab = (operation: 'open' | 'select' | 'close', number: number, to: string): Move => [
  operation,
  { type: 'tab', operation, tab: number },
  { to },
];
const escape: Move = ['Escape', { type: 'press', key: 'Escape' }];
const scroll: Move = ['scroll', { type: 'scroll', direction: 'down', amount: 'page' }];
const answer = (accept: boolean): Move => [accept ? 'yes' : 'no', { type: 'dialog', accept }, { wrote: accept }];
const asks: More = { effects: [{ type: 'dialog', message: 'Sure?' }] };
const save = click('Save', { wrote: true });

function prune(moves: Move[]) {
  let at = `${site}/`;
  const steps = moves.map(([id, action, { effects = [], to, ...more } = {}]): TrailStep => {
    const from = at;
    at = to ? site + to : at;
    const led: Effect[] = to && action.type === 'click' ? [{ type: 'navigation', url: at }] : [];
    return {
      step: { id, action, effects: [...effects, ...led] },
      from,
      wrote: false,
      refused: false,
      revealed: [],
      ...more,
    };
  });
  return withoutDetours(steps, at);
}
const kept = (moves: Move[]) =>
  prune(moves)
    .map(({ step }) => step.id)
    .join(', ');

test.each<[string, Move[], string]>([
  ['scrolling', [scroll, save], 'Save'],
  [
    'there and back',
    [type('A', '1'), click('Help', { to: '/help' }), click('More', { to: '/more' }), back('/help'), back('/'), save],
    'A=1, Save',
  ],
  ['a look after the work', [save, click('List', { to: '/list' }), click('Back to form', { to: '/' })], 'Save'],
  [
    'all before an address',
    [click('Help', { to: '/help' }), type('Find', 'x'), go('/wrong'), go('/new'), save],
    '/new, Save',
  ],
  ['a menu closed by a key', [click('File', { revealed: ['Print'] }), escape, save], 'Save'],
  ['a menu closed by its button', [click('File', { revealed: ['Print'] }), click('File'), save], 'Save'],
  ['a menu left open', [click('More', { revealed: ['Print'] }), save], 'Save'],
  ['a cancelled dialog', [click('Edit', { revealed: ['A', 'Cancel'] }), type('A', '1'), click('Cancel'), save], 'Save'],
  ['a declined question', [click('Delete', asks), answer(false), save], 'Save'],
  ['a field typed twice', [type('A', '1'), type('B', '2'), type('A', '3'), save], 'B=2, A=3, Save'],
  [
    'a form turned down',
    [type('A', '1'), click('Save', { wrote: true, refused: true }), type('A', '2'), save],
    'A=2, Save',
  ],
  ['a form held back', [click('Save'), type('A', '2'), save], 'A=2, Save'],
  ['a spare tab', [tab('open', 1, '/blank'), go('/help'), tab('close', 1, '/'), save], 'Save'],
])('drops %s', (_, moves, expected) => {
  expect(kept(moves)).toBe(expected);
});

test.each<[string, Move[]]>([
  ['a trip that wrote', [click('Edit', { to: '/edit' }), save, back('/')]],
  ['a trip to pick something', [click('Choose', { to: '/people' }), click('Ann', { to: '/' }), save]],
  ['what led to a write', [type('A', '1'), click('Delete', asks), answer(true), go('/list')]],
  ['a menu that was used', [click('More', { revealed: ['Save'] }), save]],
  ['a panel whose choices stay', [click('Filter', { revealed: ['A', 'Close'] }), type('A', '1'), click('Close'), save]],
  ['a counter pressed twice', [click('+', { revealed: ['1'] }), click('+', { revealed: ['2'] }), save]],
  ['two records', [type('A', '1'), save, type('A', '2'), save]],
  ['a field that saves itself', [type('A', '1', { wrote: true }), type('A', '2', { wrote: true })]],
  ['a page that Back returns to', [click('List', { to: '/list' }), go('/other'), save, back('/list')]],
])('keeps %s', (_, moves) => {
  expect(kept(moves)).toBe(moves.map(([id]) => id).join(', '));
});

test('tabs after a dropped one move up', () => {
  const steps = prune([tab('open', 1, '/a'), tab('close', 1, '/'), tab('open', 2, '/b'), save]);
  expect(steps[0]!.step.action).toMatchObject({ operation: 'open', tab: 1 });
});

test('no accepted write is ever dropped', async () => {
  const moves = [
    ...[click('More', { revealed: ['Cancel'] }), click('Cancel'), click('Save'), click('Home', { to: '/' })],
    ...[click('Delete', asks), answer(false), type('A', '1'), go('/a'), back('/'), escape, scroll],
    ...[tab('open', 1, '/b'), tab('close', 1, '/')],
  ].map((move) => fc.tuple(fc.constant(move), fc.boolean()));
  await fc.assert(
    fc.property(fc.array(fc.oneof(...moves), { maxLength: 12 }), (drawn) => {
      const run = drawn.map(([[, action, more], wrote], index): Move => {
        const writes = wrote && action.type !== 'tab';
        return [`${writes ? 'write' : 'step'} ${index}`, action, { ...more, wrote: writes }];
      });
      expect(kept(run).match(/write \d+/g) ?? []).toEqual(run.map(([id]) => id).filter((id) => id.startsWith('write')));
    }),
    { seed: 5, numRuns: 500 },
  );
});

test('a new description has a slot where it repeats the secret of the message, or masks one', () => {
  const action: Action = { type: 'type', target: target('Key'), value: '', secret: { name: 'key' } };
  const slot = { parameter: 'key' };
  const run = { description: ['Sign in with ', slot], steps: [{ step: { action } }] } as Demonstration;
  expect(describeRun(run, 'Sign in with hunter2', 'Use hunter2 to enter')).toEqual(['Use ', slot, ' to enter']);
  expect(describeRun(run, 'Sign in with hunter2', `Use ${secretMask}`)).toEqual(['Use ', slot]);
});
