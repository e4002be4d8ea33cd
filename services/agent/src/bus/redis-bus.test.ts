import { SettingsError } from '@watch-and-learn/contracts';
import { Redis } from 'ioredis';
import { pino } from 'pino';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { hasPrograms } from '../../../../test/support/programs.ts';
import { type RedisServer, startRedis } from '../../../../test/support/servers.ts';
import { openRedisBus } from './redis-bus.ts';

const password = 'hunter2-hunter2';
const route = { url: 'http://127.0.0.1:1', uid: 'u' };
const patiently = { timeout: 20_000 };

describe.runIf(hasPrograms("Redis's faults", 'redis-server'))('Redis', () => {
  let server: RedisServer;
  let logged: string;
  const log = pino({}, { write: (line) => void (logged += line) });
  const url = () => server.url.replace('//', `//:${password}@`);
  const open = async () => {
    const bus = await openRedisBus(url(), log);
    onTestFinished(() => bus.close());
    return bus;
  };
  beforeAll(async () => void (server = await startRedis('--requirepass', password)));
  beforeEach(() => void (logged = ''));
  afterAll(() => server.remove());

  test('wakes each reader of each replica once', async () => {
    const [one, two] = [await open(), await open()];
    const [near, far, last] = [vi.fn(), vi.fn(), vi.fn()];
    one.subscribe('a', near);
    two.subscribe('a', far);
    one.subscribe('last', last);
    one.notify('a');
    await expect.poll(() => far, patiently).toHaveBeenCalled();
    two.notify('last');
    await expect.poll(() => last, patiently).toHaveBeenCalled();
    expect([near.mock.calls.length, far.mock.calls.length]).toEqual([1, 1]);
  });

  test('holds only what expires, and goes on after being emptied', async () => {
    const [one, two] = [await open(), await open()];
    const redis = new Redis(url());
    onTestFinished(() => redis.disconnect());
    await one.takeLease('emptied', 'one', 60_000);
    await one.setRoute('s', route);
    const lives = await Promise.all((await redis.keys('*')).map((key) => redis.ttl(key)));
    expect(lives.map(Math.sign)).toEqual([1, 1]);
    await redis.flushall();
    expect(await two.getRoute('s')).toBeUndefined();
    expect(await one.takeLease('emptied', 'one', 60_000)).toBe(true);
    expect(await two.takeLease('emptied', 'two', 60_000)).toBe(false);
  });

  test.each([
    ['stop', 'start'],
    ['freeze', 'thaw'],
  ] as const)(
    'after a %s, refuses leases, misses routes and wakes its own readers; then recovers',
    async (away, back) => {
      const [one, two] = [await open(), await open()];
      const [near, far] = [vi.fn(), vi.fn()];
      one.subscribe('a', near);
      two.subscribe('a', far);
      await one.setRoute('s', route);
      await server[away]();
      one.notify('a');
      expect(near).toHaveBeenCalledOnce();
      await expect(one.takeLease(away, 'one', 60_000)).rejects.toMatchObject({ code: 'unavailable' });
      expect(await one.getRoute('s')).toBeUndefined();
      await one.setRoute('s', undefined);
      await one.releaseLease(away, 'one');

      await server[back]();
      await expect.poll(() => far, patiently).toHaveBeenCalled();
      await expect.poll(() => one.takeLease(away, 'one', 60_000), patiently).toBe(true);
      const later = vi.fn();
      two.subscribe('b', later);
      await expect.poll(() => (one.notify('b'), later), patiently).toHaveBeenCalled();
    },
  );

  test('waits at start, and says why without the password', async () => {
    await server.stop();
    const opening = open();
    await expect.poll(() => logged, patiently).toContain('ECONNREFUSED');
    await server.start();
    expect(await (await opening).takeLease('waited', 'one', 1000)).toBe(true);
    expect(logged).not.toContain(password);
  });

  test.each([
    ['a wrong password', () => url().replace(password, `${password}x`)],
    ['no password', () => server.url],
    ['a database that it lacks', () => `${url()}/99`],
    ['a name for a database', () => `${url()}/name`],
    ['an unescaped password', () => url().replace(password, `${password}%zz`)],
  ])('%s is an error in the settings', async (_, address) => {
    const error = await openRedisBus(address(), log).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(SettingsError);
    expect(error.message).toContain('REDIS_URL');
    expect(error.message + logged).not.toContain(password);
  });
});
