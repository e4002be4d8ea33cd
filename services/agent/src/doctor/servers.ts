import type { Finding, Settings } from '@watch-and-learn/contracts';
import { type Logger, pino } from 'pino';
import { connectToRedis } from '../bus/redis-connection.ts';
import { MongoConnection } from '../store/mongo-connection.ts';

/** The connections wait for their server without end, and log why. Here the first such line is the answer. */
function withoutWaiting(setting: string, reach: (log: Logger) => Promise<Finding>): Promise<Finding> {
  return new Promise((resolve, reject) => {
    const write = (line: string): void =>
      resolve({
        status: 'fault',
        detail: `It does not answer: ${(JSON.parse(line) as { msg: string }).msg.replace(/^Waiting for .*?: /, '')}`,
        remedy: `Start it, or correct ${setting}.`,
      });
    reach(pino({ level: 'warn' }, { write })).then(resolve, reject);
  });
}

export async function checkMongo({ MONGODB_URI }: Settings): Promise<Finding> {
  if (!MONGODB_URI) return { status: 'skipped', detail: 'MONGODB_URI is not set, so data is kept in SQLite.' };
  const driver = await import('mongodb');
  return withoutWaiting('MONGODB_URI', async (log) => {
    const connection = new MongoConnection(driver, MONGODB_URI, log);
    await connection.open(() => connection.db.listCollections().toArray(), 0);
    await connection.close();
    return { status: 'ok', detail: `The database "${connection.db.databaseName}" can be read.` };
  });
}

export async function checkRedis({ REDIS_URL }: Settings): Promise<Finding> {
  if (!REDIS_URL) return { status: 'skipped', detail: 'REDIS_URL is not set; one machine needs none.' };
  return withoutWaiting('REDIS_URL', async (log) => {
    const redis = await connectToRedis(REDIS_URL, log);
    await redis.ping().finally(() => redis.disconnect());
    return { status: 'ok', detail: 'It answers.' };
  });
}
