import { setTimeout } from 'node:timers/promises';
import { parseSettings } from '@watch-and-learn/contracts';
import { MongoClient, MongoServerError, type MongoClientOptions } from 'mongodb';
import { z } from 'zod';

const Job = z.object({ MONGODB_URI: z.url().meta({ secret: true }), MONGODB_SERVER_KEY: z.string() });

const authenticationFailed = 18;
const userExists = 51003;
const hasCode = (error: unknown, code: number): boolean => error instanceof MongoServerError && error.code === code;

async function command(uri: string, options: MongoClientOptions, body: Record<string, unknown>): Promise<void> {
  const client = new MongoClient(uri, { serverSelectionTimeoutMS: 5_000, connectTimeoutMS: 5_000, ...options });
  try {
    await client.db().command(body);
  } finally {
    await client.close();
  }
}

/**
 * Makes the URI's user, with rights in its database alone. The server's key file signs in as `__system` whatever the
 * volume holds, so the server is never open, and a volume whose password was lost gets the new one.
 */
async function ensureUser(uri: string, serverKey: string): Promise<void> {
  try {
    return await command(uri, {}, { ping: 1 });
  } catch (error) {
    if (!hasCode(error, authenticationFailed)) throw error;
  }
  const { host, pathname, username, password } = new URL(uri);
  const server = `mongodb://${host}${pathname}`;
  const system = { auth: { username: '__system', password: serverKey }, authSource: 'local' };
  const user = { pwd: decodeURIComponent(password), roles: ['readWrite', 'dbAdmin'] };
  try {
    await command(server, system, { createUser: username, ...user });
  } catch (error) {
    if (!hasCode(error, userExists)) throw error;
    await command(server, system, { updateUser: username, ...user });
  }
}

export async function makeDatabaseUser(environment: NodeJS.ProcessEnv): Promise<void> {
  const { MONGODB_URI, MONGODB_SERVER_KEY } = parseSettings(Job, environment);
  for (;;) {
    try {
      await ensureUser(MONGODB_URI, MONGODB_SERVER_KEY);
      console.log("MongoDB has the agent service's user.");
      return;
    } catch (error) {
      if (hasCode(error, authenticationFailed)) {
        throw new Error("MongoDB started with another MONGODB_SERVER_KEY. Restart MongoDB's pod", { cause: error });
      }
      console.log(`Waiting for MongoDB: ${(error as Error).message}`);
      await setTimeout(1_000);
    }
  }
}
