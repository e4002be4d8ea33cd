import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { ProblemError, SettingsError } from '@watch-and-learn/contracts';
import type { Redis } from 'ioredis';
import type { Logger } from 'pino';
import type { Bus, Route } from './bus.ts';
import { connectToRedis } from './redis-connection.ts';

const prefix = 'watch-and-learn:';
/** One channel carries every topic, so that subscribing needs no round trip in which a wake-up could be missed. */
const channel = `${prefix}wake-ups`;
const routeSeconds = 600;
const pingMilliseconds = 5000;

const takeLease = `
  local holder = redis.call('GET', KEYS[1])
  if holder and holder ~= ARGV[1] then return 0 end
  redis.call('SET', KEYS[1], ARGV[1], 'PX', ARGV[2])
  return 1`;
const releaseLease = `if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end`;

/** For a command whose loss harms nothing: readers look again by themselves, and leases and routes expire. */
function ignore(): undefined {
  return undefined;
}

export async function openRedisBus(url: string, log: Logger): Promise<Bus> {
  const commands = await connectToRedis(url, log);
  const subscriber = await connectToRedis(url, log.child({}, { level: 'silent' }));
  const bus = new RedisBus(commands, subscriber);
  await subscriber.subscribe(channel).catch(async ({ message }: Error) => {
    // After any other failure it reconnects, and subscribes then.
    if (!message.startsWith('NOPERM')) return;
    await bus.close();
    throw new SettingsError(`REDIS_URL was refused (${message}). Expected a user who may use "${prefix}*".`);
  });
  return bus;
}

class RedisBus implements Bus {
  readonly #id = randomUUID();
  readonly #topics = new EventEmitter().setMaxListeners(0);
  readonly #commands: Redis;
  readonly #subscriber: Redis;
  readonly #pings: NodeJS.Timeout;

  constructor(commands: Redis, subscriber: Redis) {
    this.#commands = commands;
    this.#subscriber = subscriber;
    subscriber.on('message', (_, message) => {
      if (!message.startsWith(this.#id)) this.#topics.emit(message.slice(this.#id.length));
    });
    // What was published while it was away is lost, so every reader looks again.
    subscriber.on('ready', () => {
      subscriber.subscribe(channel).then(() => {
        for (const topic of this.#topics.eventNames()) this.#topics.emit(topic);
      }, ignore);
    });
    // A connection that only listens would never notice that its server has vanished.
    this.#pings = setInterval(() => void subscriber.ping().catch(ignore), pingMilliseconds);
  }

  notify(topic: string): void {
    this.#commands.publish(channel, this.#id + topic).catch(ignore);
    this.#topics.emit(topic);
  }

  subscribe(topic: string, listener: () => void): () => void {
    this.#topics.on(topic, listener);
    return () => this.#topics.off(topic, listener);
  }

  async takeLease(name: string, holder: string, milliseconds: number): Promise<boolean> {
    try {
      return (await this.#commands.eval(takeLease, 1, `${prefix}lease:${name}`, holder, milliseconds)) === 1;
    } catch (cause) {
      throw new ProblemError('unavailable', 'Redis is out of reach. Try again soon.', { cause });
    }
  }

  async releaseLease(name: string, holder: string): Promise<void> {
    await this.#commands.eval(releaseLease, 1, `${prefix}lease:${name}`, holder).catch(ignore);
  }

  async getRoute(sessionKey: string): Promise<Route | undefined> {
    const json = await this.#commands.get(`${prefix}route:${sessionKey}`).catch(ignore);
    return json ? (JSON.parse(json) as Route) : undefined;
  }

  async setRoute(sessionKey: string, route: Route | undefined): Promise<void> {
    const key = `${prefix}route:${sessionKey}`;
    await (route ? this.#commands.set(key, JSON.stringify(route), 'EX', routeSeconds) : this.#commands.del(key)).catch(
      ignore,
    );
  }

  async close(): Promise<void> {
    clearInterval(this.#pings);
    this.#topics.removeAllListeners();
    this.#subscriber.disconnect();
    // Lets the last wake-ups out first.
    await this.#commands.quit().catch(ignore);
    this.#commands.disconnect();
  }
}
