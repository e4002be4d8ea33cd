import type { EventBody, RunStep, SessionEvent, ShownStep } from '@watch-and-learn/contracts';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEvent, emptyHistory, type History, type RunState } from './history.ts';

const at = '2026-01-01T00:00:00.000Z';

const numbered = (bodies: EventBody[]): SessionEvent[] =>
  bodies.map((body, index) => ({ ...body, seq: index + 1, at }));
const fold = (...bodies: EventBody[]) => numbered(bodies).reduce(applyEvent, emptyHistory);

const say = (role: 'user' | 'assistant', text: string, runId = 'r'): EventBody => ({
  type: 'message',
  role,
  text,
  runId,
});
const run = (status: RunState['status'], id = 'r'): EventBody => ({
  type: 'run.updated',
  run: {
    id,
    sessionId: 's',
    status,
    via: 'command',
    text: '',
    message: '',
    outputs: {},
    usage: { modelCalls: 0, inputTokens: 0, outputTokens: 0 },
    createdAt: at,
    finishedAt: ['succeeded', 'failed', 'stopped'].includes(status) ? at : undefined,
  },
});
const runStep = (id: string, status: RunStep['status'], runId = 'r'): EventBody => ({
  type: 'run.step',
  runId,
  step: { id, summary: `${id} ${status}`, status, startedAt: at },
});
const shown = (id: string, summary: string): ShownStep => ({
  id,
  summary,
  action: { type: 'press', key: 'a' },
  effects: [],
});
const byHand = (id: string, summary = id): EventBody => ({ type: 'person.step', step: shown(id, summary) });
const recorded = (id: string, summary = id): EventBody => ({
  type: 'recording.step',
  recordingId: 'c',
  step: shown(id, summary),
});
const withdraw = (stepId: string): EventBody => ({ type: 'step.withdrawn', stepId });
const startRecording: EventBody = { type: 'recording.started', recordingId: 'c', startUrl: 'http://start.localhost/' };

function outline({ entries }: History) {
  return entries.map((entry) => {
    if (entry.kind === 'message') return `${entry.role}: ${entry.text}`;
    return 'steps' in entry ? `${entry.kind}: ${entry.steps.map((step) => step.summary).join(', ')}` : entry.kind;
  });
}

test('a step is replaced where it stands, also after a steering message', () => {
  const history = fold(
    say('user', 'go'),
    runStep('a', 'running'),
    say('user', 'faster'),
    runStep('a', 'done'),
    runStep('b', 'running'),
    runStep('c', 'running'),
  );
  expect(outline(history)).toEqual([
    'user: go',
    'run-steps: a done',
    'user: faster',
    'run-steps: b running, c running',
  ]);
});

test('steps of two runs never share a block', () => {
  expect(outline(fold(runStep('a', 'done', 'r1'), runStep('a', 'failed', 'r2')))).toEqual([
    'run-steps: a done',
    'run-steps: a failed',
  ]);
});

test('a reply stands above its one outcome, whichever came first', () => {
  const expected = ['assistant: done', 'outcome'];
  expect(outline(fold(say('assistant', 'done'), run('succeeded')))).toEqual(expected);
  expect(outline(fold(run('succeeded'), say('assistant', 'done'), run('succeeded')))).toEqual(expected);
});

test('a run is active until it is over', () => {
  expect(fold(run('running'), run('waiting')).activeRun?.status).toBe('waiting');
  expect(fold(run('running'), run('stopped')).activeRun).toBeUndefined();
  expect(fold(run('running', 'r1'), run('running', 'r2'), run('failed', 'r1')).activeRun?.id).toBe('r2');
});

test('a recording grows, is corrected, and enters the chat when it is saved', () => {
  const teaching = [
    startRecording,
    recorded('a'),
    recorded('b', 'Type "m"'),
    withdraw('a'),
    recorded('b', 'Type "milk"'),
  ];
  expect(fold(...teaching).recording?.steps.map((step) => step.summary)).toEqual(['Type "milk"']);

  const routine = { id: 'n', description: 'Note milk' };
  const saved = fold(...teaching, { type: 'recording.ended', recordingId: 'c', routine }, recorded('late'));
  expect(saved.recording).toBeUndefined();
  expect(saved.entries).toMatchObject([{ kind: 'recording', routine, steps: [{ id: 'b' }] }]);
});

test('withdrawing the only step done by hand leaves no empty block', () => {
  expect(outline(fold(byHand('a'), withdraw('a')))).toEqual([]);
  expect(outline(fold(byHand('a'), byHand('b'), withdraw('a'), byHand('b', 'typed')))).toEqual(['by-hand: typed']);
});

test('an event type and a status from a later release are tolerated', () => {
  const history = fold({ type: 'batch.updated' } as unknown as EventBody, run('throttled' as RunState['status']));
  expect(history).toMatchObject({ seq: 2, entries: [], activeRun: { status: 'throttled' } });
});

test('hearing any part of the history twice changes nothing', async () => {
  const body = fc.constantFrom(
    say('user', 'go'),
    run('running'),
    run('succeeded'),
    runStep('a', 'done'),
    byHand('a'),
    startRecording,
    recorded('a'),
    withdraw('a'),
  );
  await fc.assert(
    fc.property(fc.array(body), fc.nat(10), (bodies, cut) => {
      const events = numbered(bodies);
      expect([...events.slice(0, cut), ...events].reduce(applyEvent, emptyHistory)).toEqual(fold(...bodies));
    }),
    { seed: 1 },
  );
});
