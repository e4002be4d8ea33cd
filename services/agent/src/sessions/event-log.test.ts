import { expect, test } from 'vitest';
import { MemoryBus } from '../bus/memory-bus.ts';
import { openSqliteStore } from '../store/sqlite-store.ts';
import { EventLog } from './event-log.ts';

test('two replicas number events with no gap or repeat, each in its own order', async () => {
  const store = openSqliteStore(':memory:');
  const logs = [new EventLog(store, new MemoryBus()), new EventLog(store, new MemoryBus())];
  const address = { sessionKey: 's', ownerId: 'ann' };
  await Promise.all(
    Array.from({ length: 40 }, (_, index) =>
      logs[index % 2]!.append(address, { type: 'step.withdrawn', stepId: String(index) }),
    ),
  );
  await logs[0]!.append({ ...address, sessionKey: 's2' }, { type: 'step.withdrawn', stepId: 'elsewhere' });

  const events = await logs[0]!.after('s', 0, 100);
  expect(events.map(({ seq }) => seq)).toEqual(Array.from({ length: 40 }, (_, index) => index + 1));
  const odd = events.map((event) => Number(event.type === 'step.withdrawn' && event.stepId)).filter((id) => id % 2);
  expect(odd).toEqual(Array.from({ length: 20 }, (_, index) => index * 2 + 1));
  expect((await logs[1]!.after('s', 9, 2)).map(({ seq }) => seq)).toEqual([10, 11]);
});
