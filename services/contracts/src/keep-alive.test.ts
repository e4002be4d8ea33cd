import { EventEmitter } from 'node:events';
import { afterEach, expect, test, vi } from 'vitest';
import { keepAlive } from './keep-alive.ts';

afterEach(() => vi.useRealTimers());

test('a socket is pinged while it answers, and dropped once it does not', () => {
  vi.useFakeTimers();
  const socket = Object.assign(new EventEmitter(), { ping: vi.fn(), terminate: vi.fn() });
  keepAlive(socket);
  for (let pings = 1; pings <= 5; pings++) {
    vi.advanceTimersByTime(20_000);
    expect(socket.ping).toHaveBeenCalledTimes(pings);
    socket.emit('pong');
  }
  expect(socket.terminate).not.toHaveBeenCalled();
  vi.advanceTimersByTime(60_000);
  expect(socket.terminate).toHaveBeenCalled();
});
