import type { Routine } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import type { RunContext } from '../../runs/context.ts';
import { learnRoutine } from '../learning/index.ts';
import { planRoutine } from './index.ts';
import { supplySecret } from './secrets.ts';

const origin = 'http://site.test';

/** Fields are a label and the value's name. Gives what each gets from a runner who has saved only `saved`. */
async function supplied(saved: string, fields: [string, string][]) {
  const steps = fields.map(([label, name], index) => {
    const target = { tag: 'input', label, attributes: { type: 'password' } };
    const action = { type: 'type' as const, target, value: '', secret: { name, origin } };
    return { step: { id: `s${index}`, action, effects: [] } };
  });
  const lesson = learnRoutine({ id: 'r', startUrl: origin, startedAt: '', description: ['Do it'], steps });
  const { task } = planRoutine(lesson as Routine, {}, 'Do it');
  const context = {
    savedSecrets: async () => [{ name: saved, origin, kind: 'password', locked: false }],
    handOver: async () => 'held',
  } as unknown as RunContext;
  const supplies = await Promise.all(task.steps.slice(1).map((step) => supplySecret(step, task, context)));
  return supplies.map((each) => ('waitingFor' in each ? `ask ${each.waitingFor.saveAs?.name}` : each.saved?.name));
}

test.each(['password', 'work'])('a password that is confirmed is new, and is not the saved “%s”', async (saved) => {
  expect(
    await supplied(saved, [
      ['Password', 'a'],
      ['Confirm password', 'a'],
    ]),
  ).toEqual(['ask new_password', 'ask new_password']);
});

test('a new password under another label is not saved over the old one', async () => {
  expect(
    await supplied('key', [
      ['Key', 'a'],
      ['Repeat key', 'a'],
    ]),
  ).toEqual(['ask new_key', 'ask new_key']);
});

test('signing in before creating a user still takes the saved password', async () => {
  expect(
    await supplied('work', [
      ['Password', 'a'],
      ['Password', 'b'],
      ['Confirm password', 'b'],
    ]),
  ).toEqual(['work', 'ask new_password_2', 'ask new_password_2']);
});

test('confirming the current password makes it no new one', async () => {
  expect(
    await supplied('work', [
      ['Password', 'a'],
      ['Confirm current password', 'a'],
    ]),
  ).toEqual(['work', 'work']);
});
