import { type Action, type Lesson, type Routine, secretMask } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import { playedSteps } from '../replay/fill.ts';
import { planRoutine } from '../replay/plan.ts';
import { outputsOf, refusingSecrets, unreadIn } from '../replay/reads.ts';
import { learnRoutine, redescribeRoutine } from './index.ts';

const read = (name: string, example: string, output?: true): Action => ({
  ...{ type: 'read', kind: 'value', name, example, output },
  target: { tag: 'b', attributes: {} },
  clues: { label: 'Reference', marks: [] },
});
const type = (label: string, value: string): Action => ({
  type: 'type',
  value,
  target: { tag: 'input', role: 'textbox', label, attributes: {} },
});

function learn(description: string, ...actions: Action[]) {
  const steps = actions.map((action, index) => ({ step: { id: `s${index}`, action, effects: [] } }));
  return learnRoutine({ id: 'r', startUrl: 'https://shop.example/', startedAt: '', description: [description], steps });
}

function taskOf(lesson: Lesson, values: Record<string, string>, found: Record<string, string>) {
  return { ...planRoutine({ ...lesson, id: 'r', version: 1 } as Routine, values).task, read: found };
}

function typed(...given: Parameters<typeof taskOf>) {
  return playedSteps(taskOf(...given)).flatMap(({ action }) => (action.type === 'type' ? action.value : []));
}

test('a pasted value flows, alone or among a parameter and fixed words, also after the description is edited', () => {
  const lesson = learn(
    'Claim RX-17 for Ann',
    read('_c', 'RX-17'),
    type('Id', 'RX-17'),
    type('Note', 'For Ann, see RX-17.'),
  );
  for (const each of [lesson, redescribeRoutine(lesson, { description: 'Make a claim for Ann' })]) {
    expect(each.parameters.map(({ name }) => name)).toEqual(['note']);
    expect(typed(each, { note: 'Bo' }, { _c: 'Z-9' })).toEqual(['Z-9', 'For Bo, see Z-9.']);
    expect(each.outputs).toBeUndefined();
  }
});

test('a small number flows only where it was pasted, and a copy that was not pasted is no step', () => {
  const lesson = learn(
    'Book it',
    read('_idle', 'Unused'),
    read('_c', '5'),
    type('Room', 'Room 5'),
    type('Guests', '5'),
  );
  expect(typed(lesson, {}, { _c: '2' })).toEqual(['Room 5', '2']);
  expect(lesson.steps.map(({ action }) => action.type)).toEqual(['navigate', 'read', 'type', 'type']);
});

test('an output that is typed by hand flows, unless the description gives it', () => {
  const actions = [read('code', 'RX-17', true), type('Id', 'RX-17')];
  const lesson = learn('File the claim', ...actions);
  expect(lesson.outputs).toEqual([{ name: 'code', kind: 'value' }]);
  expect(typed(lesson, {}, { code: 'Z-9' })).toEqual(['Z-9']);
  expect(outputsOf(taskOf(lesson, {}, { code: 'Z-9', _c: 'x' }))).toEqual({ code: 'Z-9' });
  expect(unreadIn(lesson.steps[2]!, taskOf(lesson, {}, {}))).toBe('@code');
  expect(typed(learn('File the claim RX-17', ...actions), { id: 'Q-1' }, { code: 'Z-9' })).toEqual(['Q-1']);
});

test('a saved secret, or a part of one, is refused', () => {
  const failure = (value: string, valueIn: string) =>
    refusingSecrets({ acted: false, page: { url: '', title: '' }, value, valueIn }).failure;
  expect(failure(secretMask, secretMask)).toBeDefined();
  expect(failure('hunt', `Key: ${secretMask}`)).toBeDefined();
  expect(failure('e', `Key: ${secretMask}`)).toBeDefined();
  expect(failure('RX-17', 'Reference RX-17')).toBeUndefined();
});
