import type { SessionEvent } from '@watch-and-learn/contracts';
import { expect, test } from 'vitest';
import { handStepsAfter, historyUpTo } from './history.ts';

const step = (id: string, summary: string) => ({ id, summary, effects: [], action: { type: 'press', key: 'Enter' } });
const events = [
  { type: 'message', role: 'user', text: 'Hello', runId: 'r' },
  { type: 'person.step', step: step('focus', 'Click Name') },
  { type: 'person.step', step: step('name', 'Type A') },
  { type: 'step.withdrawn', stepId: 'focus' },
  { type: 'recording.step', by: 'agent', step: step('theirs', 'Click Next') },
  { type: 'recording.step', by: 'person', step: step('save', 'Click Save') },
  { type: 'person.step', step: step('name', 'Type Ann') },
].map((event, index) => ({ ...event, seq: index + 1 })) as SessionEvent[];

test('history has each step once, as it last stood', () => {
  expect(historyUpTo(events, 5)).toEqual([
    { role: 'user', text: 'Hello' },
    { role: 'hand', text: 'Type Ann' },
  ]);
});

test("new hand steps leave out the agent's own, and old ones that were only amended", () => {
  expect(handStepsAfter(events, 3).map(({ id }) => id)).toEqual(['save']);
});
