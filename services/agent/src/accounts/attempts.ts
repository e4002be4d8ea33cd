import { createHmac } from 'node:crypto';
import { ProblemError, type StoredAttempts } from '@watch-and-learn/contracts';
import ipaddr from 'ipaddr.js';
import type { Collection } from '../store/store.ts';
import { inFuture } from '../in-future.ts';

const windowMilliseconds = 15 * 60_000;
const familiarMilliseconds = 90 * 24 * 3600_000;

/** How many of each are allowed in one window. */
const allowed = {
  passwordsForAccountFromNetwork: 10,
  passwordsFromNetwork: 100,
  passwordsForAccount: 50,
  tokensFromNetwork: 100,
  linksFromNetwork: 20,
  resetRequestsFromNetwork: 20,
  resetMailsToAccount: 3,
};

/** What is counted, and for whom. */
type Counter = [keyof typeof allowed, ...string[]];

export class TooManyAttempts extends ProblemError {
  readonly retryAfterSeconds: number;

  constructor({ expiresAt }: StoredAttempts) {
    const seconds = Math.max(1, Math.ceil((Date.parse(expiresAt) - Date.now()) / 1000));
    const minutes = Math.ceil(seconds / 60);
    super('too_many_attempts', `Too many attempts. Try again in ${minutes === 1 ? 'a minute' : `${minutes} minutes`}.`);
    this.retryAfterSeconds = seconds;
  }
}

/** One IPv6 customer has a whole /64 to pick addresses from. */
export function networkOf(address: string): string {
  if (!ipaddr.isValid(address)) return address;
  const parsed = ipaddr.process(address);
  return parsed instanceof ipaddr.IPv6 ? parsed.parts.slice(0, 4).join(':') : parsed.toString();
}

function isCurrent(attempts: StoredAttempts | undefined): attempts is StoredAttempts {
  return attempts !== undefined && Date.parse(attempts.expiresAt) > Date.now();
}

/** Limits guessing. The counts are in the store, so replicas share them and a restart keeps them. */
export class Attempts {
  readonly #attempts: Collection<StoredAttempts>;
  readonly #secret: string;

  constructor(attempts: Collection<StoredAttempts>, secret: string) {
    this.#attempts = attempts;
    this.#secret = secret;
  }

  /**
   * Counts a guess before `check` runs, so that a burst cannot pass the limit, and takes it back unless `check` throws.
   * The account's own limit spares networks that its owner has signed in from, or strangers could keep them out.
   */
  async guessPassword<Result>(address: string, email: string, check: () => Promise<Result>): Promise<Result> {
    const network = networkOf(address);
    const account = email.toLowerCase();
    const shared: Counter[] = [['passwordsFromNetwork', network]];
    if (!isCurrent(await this.#attempts.get(this.#id('familiar', account, network)))) {
      shared.push(['passwordsForAccount', account]);
    }
    await this.#takeAll([['passwordsForAccountFromNetwork', account, network], ...shared]);

    const result = await check();
    await this.#giveBack(shared);
    await this.noteOwnerAt(address, email);
    return result;
  }

  /** The account's owner has proved themselves from this address. */
  async noteOwnerAt(address: string, email: string): Promise<void> {
    const who = [email.toLowerCase(), networkOf(address)];
    const id = this.#id('familiar', ...who);
    await this.#attempts.remove({ id: [id, this.#id('passwordsForAccountFromNetwork', ...who)] });
    await this.#attempts.insert({ id, count: 0, expiresAt: inFuture(familiarMilliseconds) });
  }

  /** Counts one, or throws if none is left. A refusal does not lengthen the wait. */
  async take(counter: Counter): Promise<void> {
    const id = this.#id(...counter);
    await this.#attempts.remove({ expiresAt: { before: inFuture(0) } });
    if (await this.#attempts.insert({ id, count: 1, expiresAt: inFuture(windowMilliseconds) })) return;
    const counted = await this.#attempts.update(id, (doc) =>
      doc.count < allowed[counter[0]] ? { ...doc, count: doc.count + 1 } : undefined,
    );
    if (!counted) await this.requireRoom(counter);
  }

  async requireRoom(counter: Counter): Promise<void> {
    const attempts = await this.#attempts.get(this.#id(...counter));
    if (isCurrent(attempts) && attempts.count >= allowed[counter[0]]) throw new TooManyAttempts(attempts);
  }

  /** A script that goes on sending one revoked token is not guessing, so each value counts once. */
  async noteWrong(counter: Counter, value: string): Promise<void> {
    await this.requireRoom(counter);
    const tried = { id: this.#id('tried', ...counter, value), count: 1, expiresAt: inFuture(windowMilliseconds) };
    if (await this.#attempts.insert(tried)) await this.take(counter);
  }

  /** All or none: an attempt that one counter refuses costs nothing on the others. */
  async #takeAll(counters: Counter[]): Promise<void> {
    for (const [index, counter] of counters.entries()) {
      await this.take(counter).catch(async (error: unknown) => {
        await this.#giveBack(counters.slice(0, index));
        throw error;
      });
    }
  }

  async #giveBack(counters: Counter[]): Promise<void> {
    for (const counter of counters) {
      await this.#attempts.update(this.#id(...counter), (doc) => ({ ...doc, count: Math.max(0, doc.count - 1) }));
    }
  }

  #id(...parts: string[]): string {
    return createHmac('sha256', this.#secret).update(JSON.stringify(parts)).digest('hex');
  }
}
