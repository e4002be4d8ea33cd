import type { InboxItem, Routine, Task, WaitingFor } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import { newAgentTask } from '../agent/index.ts';
import { loadSites } from '../commands/index.ts';
import { planWithoutModel } from './routing.ts';
import { meansStop, supersedes } from './replies.ts';
import { steer } from './steering.ts';

const sites = await loadSites();
const routine = (secret: boolean): Routine => ({
  id: 'note',
  ownerId: 'ann',
  version: 1,
  description: 'Pair tea with cake',
  wordings: [['Pair ', { parameter: 'first' }, ' with ', { parameter: 'second' }]],
  parameters: [
    { name: 'first', label: 'First', secret: false, required: true },
    { name: 'second', label: 'Second', secret, required: true },
  ],
  steps: [],
  tags: [],
  createdAt: '2026-01-01T00:00:00Z',
  updatedAt: '2026-01-01T00:00:00Z',
});
const plan = (text: string) => planWithoutModel(text, [routine(false)], sites)!.task;
const help: WaitingFor = { reason: 'help', message: 'No Save button.' };

function steered(tasks: Task[], item: InboxItem, hasModel = false) {
  return steer({ text: 'The first message', steps: [], replies: [], tasks }, item, { handSteps: [], hasModel });
}

test('a routine comes before a command, and anything else needs the agent', () => {
  const search = {
    ...routine(false),
    wordings: [['Search for ', { parameter: 'first' }, ' near ', { parameter: 'second' }]],
  };
  expect(planWithoutModel('Search for tea near me', [search], sites)?.task.kind).toBe('routine');
  expect(planWithoutModel('Search for tea', [search], sites)?.task.kind).toBe('command');
  expect(planWithoutModel("Don't search for tea near me", [search], sites)).toBeUndefined();
});

test('a message with two readings asks, and the number picks one', () => {
  const choice = plan('Pair tea with milk with cake');
  if (choice.kind !== 'choice') return expect.unreachable();
  expect(choice.question).toContain('“tea with milk”');
  expect(steered([choice], { text: '2', waitedFor: help }, true).tasks).toEqual([choice.options[1]]);
  expect(steered([choice], { text: 'the first one', waitedFor: help }, true).tasks).toEqual([choice.options[0]]);
  expect(steered([choice], { text: '7', waitedFor: help }).tasks).toEqual([choice]);
  expect(steered([choice], { text: 'not 2', waitedFor: help }).tasks).toEqual([choice]);
  expect(steered([choice], { waitedFor: help }).tasks).toEqual([choice]);
});

test('two readings of a message with a secret keep no part of it', () => {
  const planned = planWithoutModel('Pair bob with hunter with two', [routine(true)], sites);
  expect(planned?.task.kind).toBe('choice');
  expect(JSON.stringify(planned)).not.toContain('hunter');
});

test('a command sent during a routine runs after it; at a halt it runs first, and the routine waits', () => {
  const [running, command] = [plan('Pair tea with cake'), plan('Click Accept cookies')];
  expect(steered([running], { text: 'Click Accept cookies', task: command }).tasks).toEqual([running, command]);
  const { tasks } = steered([running], { text: 'Click Accept cookies', task: command, waitedFor: help });
  expect(tasks).toEqual([command, { kind: 'hold' }, running]);
  expect(steered(tasks.slice(1), { waitedFor: help }).tasks).toEqual([running]);
});

test('a new request replaces waiting work, unless it may be meant to help it on', () => {
  const [routineTask, command] = [plan('Pair tae with cake'), plan('Click Delete')];
  const paused: WaitingFor = { reason: 'control', message: '' };
  expect(supersedes({ tasks: [routineTask], waitingFor: paused }, plan('Pair tea with cake'))).toBe(true);
  expect(supersedes({ tasks: [command], waitingFor: help }, plan('Scroll down'))).toBe(true);
  expect(supersedes({ tasks: [routineTask], waitingFor: help }, command)).toBe(false);
  expect(supersedes({ tasks: [routineTask] }, routineTask)).toBe(false);
  expect(supersedes({ tasks: [newAgentTask('Tidy up')], waitingFor: help }, routineTask)).toBe(false);
});

test('a secret sent to the agent is typed without it', () => {
  const { task, shownText } = planWithoutModel('Type hunter2 into the password field', [], sites)!;
  const { tasks } = steered(
    [newAgentTask('Sign in')],
    { text: shownText, task, heldSecret: true, waitedFor: help },
    true,
  );
  expect(tasks).toMatchObject([task, { kind: 'agent' }]);
  expect(JSON.stringify(tasks)).not.toContain('hunter2');
});

test('other words during a routine go to the model, or pause it when there is none', () => {
  const running = plan('Pair tea with cake');
  const item = { text: 'Wait, make that coffee' };
  const [agent] = steered([running], item, true).tasks;
  expect(agent).toMatchObject({ kind: 'agent', goal: item.text });
  expect(JSON.stringify(agent)).toContain('The first message');
  expect(steered([running], item)).toMatchObject({
    tasks: [running],
    waitingFor: { message: expect.stringContaining('no model key') },
  });
  expect(steered([running], { text: 'OK, go on.', waitedFor: help }, true).tasks[0]?.kind).toBe('routine');
});

test('the agent is told of every message, even one that fits a command', () => {
  const { tasks } = steered([newAgentTask('Find the price')], { text: 'Scroll down', task: plan('Scroll down') }, true);
  expect(tasks).toMatchObject([{ kind: 'agent', notices: [{ from: 'person', text: 'Scroll down' }] }]);
});

test('only a message that says nothing else stops the run', () => {
  const stops = (text: string, waitingFor?: WaitingFor) =>
    meansStop({ tasks: [plan('Pair tea with cake')], waitingFor }, text);
  expect(['Stop', ' please stop it! ', 'Cancel.'].every((text) => stops(text))).toBe(true);
  expect(["don't stop", 'Cancel the order', 'Click Stop'].some((text) => stops(text))).toBe(false);
  expect(stops('never mind', { reason: 'value', secret: true, message: '' })).toBe(true);
  expect(stops('No', { reason: 'value', message: '' })).toBe(false);
});
