import { pino } from 'pino';
import { afterAll, afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { hasPrograms } from '../../../../test/support/programs.ts';
import { startRedis } from '../../../../test/support/servers.ts';
import type { Bus } from './bus.ts';
import { withLease } from './lease.ts';
import { MemoryBus } from './memory-bus.ts';
import { readUntil } from './read-until.ts';
import { openRedisBus } from './redis-bus.ts';

const kinds = [{ name: 'memory', open: async (): Promise<Bus> => new MemoryBus() }];
if (hasPrograms('The bus tests on Redis', 'redis-server')) {
  const redis = await startRedis('--databases', '100');
  afterAll(redis.remove);
  let database = 0;
  kinds.push({ name: 'Redis', open: () => openRedisBus(`${redis.url}/${database++}`, pino({ level: 'silent' })) });
}

describe.each(kinds)('$name', ({ open }) => {
  let bus: Bus;
  beforeEach(async () => void (bus = await open()));
  afterEach(() => bus.close());

  test("wakes a topic's listeners until they unsubscribe", async () => {
    const [gone, other, staying] = [vi.fn(), vi.fn(), vi.fn()];
    bus.subscribe('a', gone)();
    bus.subscribe('b', other);
    bus.subscribe('a', staying);
    bus.notify('a');
    await expect.poll(() => staying).toHaveBeenCalledOnce();
    expect([gone.mock.calls, other.mock.calls]).toEqual([[], []]);
  });

  test('a lease has one holder, who alone can renew or release it', async () => {
    expect(await bus.takeLease('run', 'one', 60_000)).toBe(true);
    await bus.releaseLease('run', 'two');
    expect(await bus.takeLease('run', 'two', 60_000)).toBe(false);
    expect(await bus.takeLease('run', 'one', 60_000)).toBe(true);
    await bus.releaseLease('run', 'one');
    expect(await bus.takeLease('run', 'two', 60_000)).toBe(true);
  });

  test('a lease that is not renewed passes on', async () => {
    await bus.takeLease('run', 'one', 20);
    await expect.poll(() => bus.takeLease('run', 'two', 60_000)).toBe(true);
  });

  test('leased work runs once at a time, and frees the lease when it fails', async () => {
    const work = withLease(bus, 'run', async () => {
      expect(await withLease(bus, 'run', async () => expect.unreachable())).toBe(false);
      throw new Error('broke');
    });
    await expect(work).rejects.toThrow('broke');
    expect(await withLease(bus, 'run', async () => undefined)).toBe(true);
  });

  test('keeps and forgets a route', async () => {
    await bus.setRoute('s', { url: 'http://127.0.0.1:1', uid: 'u' });
    expect(await bus.getRoute('s')).toEqual({ url: 'http://127.0.0.1:1', uid: 'u' });
    await bus.setRoute('s', undefined);
    expect(await bus.getRoute('s')).toBeUndefined();
  });

  test('a change during a read is not missed', async () => {
    let reads = 0;
    const read = async () => {
      if (++reads === 1) bus.notify('a');
      return reads;
    };
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    expect(await readUntil(bus, 'a', read, (count) => count === 2, new AbortController().signal)).toBe(2);
    vi.useRealTimers();
  });
});
