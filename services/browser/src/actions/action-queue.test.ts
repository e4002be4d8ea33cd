import { once } from 'node:events';
import type { ActionRequest } from '@watch-and-learn/contracts';
import { expect, test, vi } from 'vitest';
import { ActionQueue } from './action-queue.ts';

/** A queue whose actions go on until they are aborted, but for those named `quick`. */
function setUp(deadlineMilliseconds = 60_000) {
  const state = { started: [] as string[], person: false };
  const queue = new ActionQueue({
    deadlineMilliseconds,
    personHasControls: () => state.person,
    async perform({ action }, signal) {
      const name = action.kind === 'tool' ? action.name : '';
      state.started.push(name);
      if (name !== 'quick') await once(signal, 'abort');
      const failure = signal.aborted ? { code: signal.reason.code, message: signal.reason.message } : undefined;
      return { acted: true, failure, frame: 'picture', page: { url: '', title: '' } };
    },
  });
  const submit = (name: string, fields: Partial<ActionRequest> = {}) =>
    queue.submit({ id: name, runId: 'run', epoch: 1, action: { kind: 'tool', name, arguments: {} }, ...fields });
  return { state, queue, submit };
}

test('an action that waits its turn is refused if the person takes the controls meanwhile', async () => {
  const { state, queue, submit } = setUp();
  const [first, second] = [submit('slow'), submit('quick', { runId: 'other' })];
  await vi.waitUntil(() => state.started.length);
  state.person = true;
  queue.fence({ runId: 'run', epoch: 2 });
  await expect(second).rejects.toMatchObject({ code: 'person_has_controls' });
  expect(state.started).toEqual(['slow']);
  expect(await submit('slow')).toBe(await first);
});

test('an action of a newer epoch cancels the one in flight', async () => {
  const { state, submit } = setUp();
  const older = submit('slow');
  await vi.waitUntil(() => state.started.length);
  await submit('quick', { epoch: 2 });
  expect((await older).failure?.code).toBe('cancelled');
});

test('an action ends at its deadline', async () => {
  expect((await setUp(10).submit('slow')).failure?.message).toContain('did not finish');
});

test('an old id is still not done again, though its picture is gone', async () => {
  const { state, submit } = setUp();
  for (let count = 0; count < 100; count++) await submit('quick', { id: String(count) });
  expect(await submit('quick', { id: '0' })).toMatchObject({ acted: true, frame: undefined });
  expect(state.started).toHaveLength(100);
});
