import { createHash } from 'node:crypto';
import {
  limits,
  type List,
  type ListQuery,
  type PodSecret,
  ProblemError,
  type SavedSecret,
  type SaveSecretRequest,
  type StoredSecret,
} from '@watch-and-learn/contracts';
import { pageOf } from '../list-pages.ts';
import type { Collection } from '../store/store.ts';
import type { Keyring } from './keyring.ts';
import { KnownSecrets } from './known-secrets.ts';
import { comingCodes, isSeedAddress, readSeed, seedSpellings } from './one-time-codes.ts';
import { reseal } from './rotation.ts';

/** Whoever can write to the store still cannot give a secret to another user, or to another site. */
function contextOf({ ownerId, origin, kind }: Pick<StoredSecret, 'ownerId' | 'origin' | 'kind'>): string {
  return JSON.stringify(['secret', ownerId, origin, kind]);
}

/** The store has no unique index but the id. */
function idOf(ownerId: string, origin: string, name: string): string {
  return createHash('sha256')
    .update(JSON.stringify([ownerId, origin, name.toLowerCase()]))
    .digest('hex')
    .slice(0, 32);
}

function notFound(id: string): ProblemError {
  return new ProblemError('not_found', `There is no saved secret ${id}.`);
}

/** Everyone's saved secrets. A value comes out only to be typed, or to be kept out of text. */
export class SavedSecrets {
  readonly #stored: Collection<StoredSecret>;
  readonly #keyring: Keyring;

  constructor(stored: Collection<StoredSecret>, keyring: Keyring) {
    this.#stored = stored;
    this.#keyring = keyring;
  }

  async list(ownerId: string): Promise<SavedSecret[]> {
    const stored = await this.#stored.find({ where: { ownerId } });
    return stored
      .map((secret) => this.#shown(secret))
      .sort((a, b) => a.origin.localeCompare(b.origin) || a.name.localeCompare(b.name));
  }

  async page(ownerId: string, query: ListQuery): Promise<List<SavedSecret>> {
    return pageOf(await this.list(ownerId), query);
  }

  async create(ownerId: string, request: SaveSecretRequest): Promise<SavedSecret> {
    const secret = await this.#build(ownerId, request);
    if (await this.#stored.insert(secret)) return this.#shown(secret);
    const detail = `You have a secret called ${secret.name} for ${secret.origin} already. Replace its value, or choose another name.`;
    throw new ProblemError('secret_exists', detail);
  }

  async createOrReplace(ownerId: string, request: SaveSecretRequest): Promise<SavedSecret> {
    const secret = await this.#build(ownerId, request);
    if (await this.#stored.insert(secret)) return this.#shown(secret);
    return this.#change(ownerId, secret.id, ({ createdAt }) => ({ ...secret, createdAt }));
  }

  replace(ownerId: string, id: string, value: string): Promise<SavedSecret> {
    return this.#change(ownerId, id, (secret) => ({
      ...secret,
      sealed: this.#seal(secret, value),
      updatedAt: new Date().toISOString(),
    }));
  }

  async remove(ownerId: string, id: string): Promise<void> {
    if ((await this.#stored.get(id))?.ownerId !== ownerId) throw notFound(id);
    await this.#stored.remove({ id });
  }

  /** As the browser process needs it. Nothing, if it has just been deleted or cannot be opened. */
  async forTyping(ownerId: string, id: string): Promise<Omit<PodSecret, 'name'> | undefined> {
    const secret = await this.#stored.get(id);
    if (secret?.ownerId !== ownerId || !this.#keyring.canOpen(secret.sealed)) return undefined;
    const [{ origin }, value] = [secret, this.#open(secret)];
    return secret.kind === 'totp' ? { origin, value: '', codes: comingCodes(value, Date.now()) } : { origin, value };
  }

  /** Gives `earlier` back if none has changed since, which spares decrypting them. */
  async known(ownerId: string, earlier?: KnownSecrets): Promise<KnownSecrets> {
    const stored = await this.#stored.find({ where: { ownerId } });
    const readable = stored.filter(({ sealed }) => this.#keyring.canOpen(sealed));
    const edition = readable.map(({ sealed }) => sealed).join();
    if (earlier?.edition === edition) return earlier;
    return new KnownSecrets(
      readable.filter(({ kind }) => kind !== 'totp').map((secret) => this.#open(secret)),
      readable.filter(({ kind }) => kind === 'totp').flatMap((secret) => seedSpellings(this.#open(secret))),
      edition,
    );
  }

  reseal(stopping: AbortSignal): Promise<number> {
    return reseal(this.#stored, { keyring: this.#keyring, contextOf, atOnce: 500, stopping });
  }

  async #build(ownerId: string, { name, value, ...given }: SaveSecretRequest): Promise<StoredSecret> {
    const { origin } = new URL(given.origin);
    const kind = given.kind ?? (isSeedAddress(value) ? 'totp' : 'password');
    const id = idOf(ownerId, origin, name);
    if ((await this.#stored.count({ ownerId, id: { not: id } })) >= limits.secretsPerUser) {
      throw new ProblemError('too_many_secrets', `A user may save ${limits.secretsPerUser} secrets. Delete one first.`);
    }
    const now = new Date().toISOString();
    const sealed = this.#seal({ ownerId, origin, kind }, value);
    return { id, ownerId, name, origin, kind, sealed, createdAt: now, updatedAt: now };
  }

  async #change(ownerId: string, id: string, change: (secret: StoredSecret) => StoredSecret): Promise<SavedSecret> {
    const changed = await this.#stored.update(id, (secret) =>
      secret.ownerId === ownerId ? change(secret) : undefined,
    );
    if (!changed) throw notFound(id);
    return this.#shown(changed);
  }

  #seal(secret: Parameters<typeof contextOf>[0], value: string): string {
    if (secret.kind === 'totp') readSeed(value);
    return this.#keyring.seal(value, contextOf(secret));
  }

  #open(secret: StoredSecret): string {
    return this.#keyring.open(secret.sealed, contextOf(secret)).toString();
  }

  #shown({ ownerId, sealed, ...secret }: StoredSecret): SavedSecret {
    return { ...secret, locked: !this.#keyring.canOpen(sealed) };
  }
}
