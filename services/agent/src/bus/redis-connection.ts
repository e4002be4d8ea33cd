import { SettingsError } from '@watch-and-learn/contracts';
import type { Redis } from 'ioredis';
import type { Logger } from 'pino';

const answerMilliseconds = 3000;

/** Waits for the server without end. Once open, a command fails at once while it is away, and it reconnects. */
export async function connectToRedis(url: string, log: Logger): Promise<Redis> {
  const { Redis } = await import('ioredis');
  let redis: Redis;
  try {
    if (!/^rediss?:$/.test(new URL(url).protocol) || !/^\/?\d*$/.test(new URL(url).pathname)) throw new TypeError();
    redis = new Redis(url, {
      enableOfflineQueue: false,
      maxRetriesPerRequest: 0,
      connectTimeout: answerMilliseconds,
      commandTimeout: answerMilliseconds,
      socketTimeout: answerMilliseconds,
      retryStrategy: (attempts): number => Math.min(attempts * 100, 1000),
      // After a failover the address leads to the new primary, but this connection does not.
      reconnectOnError: ({ message }): boolean => message.startsWith('READONLY'),
    });
  } catch {
    // The library's own message can quote the password.
    throw new SettingsError(
      'REDIS_URL is wrong. Expected redis://USER:PASSWORD@HOST:PORT/NUMBER, with special characters in the password percent-encoded.',
    );
  }

  const { promise: opened, resolve, reject } = Promise.withResolvers<void>();
  let wasReady = false;
  let logged: string | undefined;
  redis.on('ready', () => {
    if (wasReady && logged) log.warn('Redis is back.');
    [wasReady, logged] = [true, undefined];
    resolve();
  });
  // Only messages are logged: an error's other fields hold the command, and so the password.
  redis.on('error', ({ message, code }: NodeJS.ErrnoException) => {
    if (!wasReady && /^(WRONGPASS|NOAUTH|NOPERM|ERR (invalid password|DB index))/.test(message)) {
      redis.disconnect();
      reject(
        new SettingsError(`REDIS_URL was refused (${message}). Expected the server's user, password and database.`),
      );
    } else if ((message || code) !== logged) {
      logged = message || code;
      log.warn(`Waiting for Redis (REDIS_URL): ${logged}`);
    }
  });
  await opened;
  return redis;
}
