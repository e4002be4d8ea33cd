import { pino } from 'pino';
import { afterAll, afterEach, describe, expect, test, vi } from 'vitest';
import { MemoryBus } from '../../services/agent/src/bus/memory-bus.ts';
import { openRedisBus } from '../../services/agent/src/bus/redis-bus.ts';
import { hasPrograms } from '../support/programs.ts';
import { startRedis } from '../support/servers.ts';
import { storeKinds } from '../support/stores.ts';
import { startWithoutBrowsers } from './support.ts';

const redis = hasPrograms('schedules on Redis', 'redis-server') ? await startRedis() : undefined;
afterAll(() => redis?.remove());

describe.each(await storeKinds('schedules'))('on $name', async ({ name, newPlace }) => {
  const site = await startWithoutBrowsers(await newPlace().open());
  const memory = new MemoryBus();
  const openBus = () => (redis && name === 'MongoDB' ? openRedisBus(redis.url, pino({ level: 'silent' })) : memory);
  const buses = [await openBus(), await openBus(), new MemoryBus()];
  const [one, two, cutOff] = [
    await site.addReplica({}, buses[0]),
    await site.addReplica({}, buses[1]),
    await site.addReplica({}, buses[2]),
  ];
  afterEach(async () => {
    vi.restoreAllMocks();
    await site.store.schedules.remove({});
    await site.endSessions();
  });
  afterAll(async () => {
    await site.stop();
    await Promise.all(buses.map((bus) => bus.close()));
  });

  async function addSchedule() {
    const { id: ownerId, api } = await site.addUser();
    const { id: routineId } = await site.addRoutine(ownerId, 'Greet {name}');
    const { id, nextTimes } = await api.call('POST', `/routines/${routineId}/schedules`, {
      cron: '0 9 * * *',
      arguments: { name: 'Grace' },
    });
    return {
      times: nextTimes.map(Date.parse) as number[],
      runs: () => site.store.runs.find({ where: { ownerId } }),
      sessions: () => site.services.sessionRecords.countLive(ownerId),
      occurrences: async () => (await api.call('GET', `/schedules/${id}/occurrences`)).items,
    };
  }

  test.each([
    ['share their leases', () => [one, two]],
    ['each believe that they hold the lease', () => [one, cutOff]],
  ])('replicas that %s start each occurrence once', async (_how, replicas) => {
    const { times, runs, sessions, occurrences } = await addSchedule();
    const tendAt = (now: number) => Promise.all(replicas().map(({ scheduler }) => scheduler.tendAll(now)));
    for (const [done, time] of times.slice(0, 3).entries()) {
      await tendAt(time - 1);
      expect(await runs()).toHaveLength(done);
      await tendAt(time);
      await tendAt(time + 60_000);
      expect(await runs()).toHaveLength(done + 1);
      expect(await sessions()).toBe(1);
      await site.endSessions();
    }
    expect((await occurrences()).reverse()).toMatchObject(
      (await runs()).map(({ id }) => ({ status: 'started', runId: id })),
    );
  });

  test.each([
    ['before it has taken the occurrence', 0, 0],
    ['after taking it, before the run is stored', 1, 0],
    ['after the run is stored, before that is noted', 1, 1],
    ['after that is noted', 2, 1],
  ])('a replica that fails %s leaves one run', async (_when, writes, runsBefore) => {
    const { times, runs, occurrences } = await addSchedule();
    const update = site.store.schedules.update.bind(site.store.schedules);
    let left = writes;
    vi.spyOn(site.store.schedules, 'update').mockImplementation((...call) =>
      left-- > 0 ? update(...call) : Promise.reject(new Error('Gone.')),
    );
    if (runsBefore === 0) vi.spyOn(one.runs, 'runRoutine').mockRejectedValue(new Error('Gone.'));
    await one.scheduler.tendAll(times[0]!);
    expect(await runs()).toHaveLength(runsBefore);

    vi.restoreAllMocks();
    await two.scheduler.tendAll(times[0]! + 30_000);
    expect(await runs()).toHaveLength(1);
    expect(await occurrences()).toMatchObject([{ status: 'started', runId: (await runs())[0]!.id }]);
  });
});
