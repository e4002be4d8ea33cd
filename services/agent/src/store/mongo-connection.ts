import { setTimeout as sleep } from 'node:timers/promises';
import { ProblemError, SettingsError } from '@watch-and-learn/contracts';
import type * as Driver from 'mongodb';
import type { Logger } from 'pino';
import { storeAway, storeFull } from './faults.ts';

const selectionMilliseconds = 2000;
const retryMilliseconds = 500;

export const mongoCodes = {
  unauthorized: 13,
  authenticationFailed: 18,
  namespaceNotFound: 26,
  indexAlreadyExists: 68,
  indexOptionsConflict: 85,
  atlasError: 8000,
  duplicateKey: 11000,
  outOfDiskSpace: 14031,
};

/** The server is shutting down, or its replica set is choosing a primary. */
const passingCodes = [6, 7, 64, 89, 91, 189, 262, 9001, 10107, 11600, 11602, 13435, 13436];

export function hasCode(error: unknown, ...codes: number[]): boolean {
  return codes.includes((error as { code?: number }).code ?? NaN);
}

/** For `catch`, where these codes mean that another replica did the same thing first. */
export function ignoring(...codes: number[]): (error: unknown) => void {
  return (error) => {
    if (!hasCode(error, ...codes)) throw error;
  };
}

export class MongoConnection {
  readonly driver: typeof Driver;
  db: Driver.Db;
  readonly #client: Driver.MongoClient;
  readonly #log: Logger;
  #awaySince: number | undefined;

  constructor(driver: typeof Driver, uri: string, log: Logger) {
    this.driver = driver;
    this.#log = log;
    try {
      this.#client = new driver.MongoClient(uri, {
        serverSelectionTimeoutMS: selectionMilliseconds,
        // A heartbeat that gets no answer for this long also ends the calls in flight.
        connectTimeoutMS: 5000,
        heartbeatFrequencyMS: 1000,
        readPreference: 'primary',
      });
      const named = /^[^/]*\/\/[^/]*\/[^?]/.test(uri);
      this.db = this.#client.db(named ? undefined : 'watch-and-learn');
    } catch {
      // The driver's own message can quote the password.
      throw new SettingsError(
        'MONGODB_URI is wrong. Expected mongodb://USER:PASSWORD@HOST:PORT/DATABASE?OPTIONS, with known options, ' +
          'and with special characters in the password percent-encoded.',
      );
    }
  }

  /** Waits for the server without end, but for a user that is still being created only so long. */
  async open<Result>(prepare: () => Promise<Result>, signInMilliseconds: number): Promise<Result> {
    let refusedSince: number | undefined;
    let logged: string | undefined;
    for (;;) {
      try {
        await this.#client.connect();
        this.db = await this.#durableDatabase();
        const result = await prepare();
        this.#client.on('topologyDescriptionChanged', ({ newDescription }) => this.#note(newDescription));
        return result;
      } catch (thrown) {
        const error = (thrown instanceof ProblemError ? (thrown.cause ?? thrown) : thrown) as Error;
        const refused = hasCode(error, mongoCodes.authenticationFailed, mongoCodes.unauthorized, mongoCodes.atlasError);
        if (refused) refusedSince ??= performance.now();
        const patient = refused ? performance.now() - (refusedSince ?? 0) < signInMilliseconds : this.#isAway(error);
        if (!patient) {
          await this.close();
          if (!refused && !(error instanceof this.driver.MongoAPIError)) throw error;
          throw new SettingsError(
            `MONGODB_URI was refused (${error.message}). Expected the address, name and password of a user who ` +
              `may read and write the database "${this.db.databaseName}".`,
          );
        }
        if (error.message !== logged) this.#log.warn(`Waiting for MongoDB (MONGODB_URI): ${error.message}`);
        logged = error.message;
        await sleep(retryMilliseconds);
      }
    }
  }

  /** Turns a server that is away or full into a problem that a client can act on. */
  readonly reach = async <Result>(call: () => Promise<Result>): Promise<Result> => {
    if (performance.now() - (this.#awaySince ?? Infinity) > selectionMilliseconds) throw storeAway();
    try {
      return await call();
    } catch (error) {
      if (hasCode(error, mongoCodes.outOfDiskSpace)) throw storeFull(error);
      throw this.#isAway(error) ? storeAway(error) : error;
    }
  };

  close(): Promise<void> {
    return this.#client.removeAllListeners('topologyDescriptionChanged').close();
  }

  /** What was saved before an action must outlive a crash. Asked for a majority, a lone 8.3 server skips its journal. */
  async #durableDatabase(): Promise<Driver.Db> {
    const { setName, msg } = await this.db.command({ hello: 1 });
    const w = setName || msg === 'isdbgrid' ? 'majority' : 1;
    return this.#client.db(this.db.databaseName, { writeConcern: { w, journal: true, wtimeoutMS: 10_000 } });
  }

  #isAway(error: unknown): boolean {
    const { MongoNetworkError, MongoServerSelectionError } = this.driver;
    const { code, syscall } = error as NodeJS.ErrnoException;
    return (
      error instanceof MongoNetworkError ||
      error instanceof MongoServerSelectionError ||
      hasCode(error, ...passingCodes) ||
      // The driver passes on Node's own error for a write to a closed socket, and for a mongodb+srv:// look-up.
      code === 'EPIPE' ||
      code === 'ECONNRESET' ||
      syscall === 'querySrv'
    );
  }

  #note({ servers }: Driver.TopologyDescription): void {
    const reachable = [...servers.values()].some(({ isWritable }) => isWritable);
    if (reachable === (this.#awaySince === undefined)) return;
    this.#awaySince = reachable ? undefined : performance.now();
    this.#log.warn(reachable ? 'MongoDB is back.' : 'MongoDB is out of reach.');
  }
}
