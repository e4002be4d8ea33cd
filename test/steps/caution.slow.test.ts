import type { Action, Intent } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import { findRisk } from '../../services/agent/src/agent/risks/on-page.ts';
import { elementWhere, useClassroom } from './classroom.ts';

const room = useClassroom();
const step = (action: Action) => ({ kind: 'step' as const, step: { id: 's', action, effects: [] } });
const play = async (action: Action) => (await room.pod.act(step(action))).failure?.message;
const named = async (name: string) => (await elementWhere(room.pod, (target) => target.name === name)).target;

test.each([
  ['<ul><li>Bread <button>Delete</button><li>Tea <button>Buy</button></ul>', undefined],
  [
    '<ul><li><input type="checkbox" checked aria-label="Delete photos"></ul><button>Clear completed</button>',
    undefined,
  ],
  ['<button>Send</button>', 'send'],
])('Enter in a field with no form, beside %s, is %s', async (beside, risk) => {
  await room.open(`<div><input aria-label="Task" value="add milk">${beside}</div>`);
  const request = step({ type: 'press', key: 'Enter', target: await named('Task') });
  const [intent] = await room.pod.json<Intent[]>('POST', '/intents', request);
  expect(intent?.trigger).toBeDefined();
  expect(findRisk(intent!)?.risk).toBe(risk);
});

test('a replay cannot copy or drag from a page that holds a secret it was handed', async () => {
  await room.open(`<input id="key" type="password" aria-label="Key"><input aria-label="Note">
    <button onclick="key.type = 'text'">Show</button>`);
  const [key, note, show] = [await named('Key'), await named('Note'), await named('Show')];
  await room.pod.json('POST', '/secrets', [{ name: 'held', value: 'Plum-77-tree' }]);
  expect(await play({ type: 'press', key: 'Control+c', target: note })).toBeUndefined();

  expect(await play({ type: 'type', target: key, value: '', secret: { name: 'held' } })).toBeUndefined();
  expect(await play({ type: 'click', target: show })).toBeUndefined();
  expect(await play({ type: 'press', key: 'Control+a', target: key })).toBeUndefined();
  expect(await play({ type: 'press', key: 'Control+c' })).toContain('Nothing may be copied');
  expect(await play({ type: 'drag', target: key, destination: note })).toContain('Nothing may be copied');
});
