import { hash, randomBytes } from 'node:crypto';
import {
  type CreatedToken,
  type List,
  type ListQuery,
  ProblemError,
  type StoredToken,
} from '@watch-and-learn/contracts';
import { v7 as uuid } from 'uuid';
import { listOwned } from '../store/paging.ts';
import type { Collection } from '../store/store.ts';
import { inFuture } from '../in-future.ts';

type LinkKind = Exclude<StoredToken['kind'], 'api'>;

export const linkKinds = ['link', 'invitation', 'reset'] as const;

const signInLinkHours = 24;
const lastUsedMilliseconds = 60_000;

/** API tokens and links. Only their hashes are kept. */
export class Tokens {
  readonly #tokens: Collection<StoredToken>;

  constructor(tokens: Collection<StoredToken>) {
    this.#tokens = tokens;
  }

  issue(ownerId: string, name: string): Promise<CreatedToken> {
    return this.#insert({ ownerId, name, kind: 'api' });
  }

  /** The token of a link that signs its holder in. */
  async issueLink(ownerId: string): Promise<string> {
    return (await this.issueExpiring(ownerId, 'link', signInLinkHours)).token;
  }

  async issueExpiring(
    ownerId: string,
    kind: LinkKind,
    hours: number,
    name: string = kind,
  ): Promise<{ token: string; expiresAt: string }> {
    await this.#tokens.remove({ kind, expiresAt: { before: new Date().toISOString() } });
    const expiresAt = inFuture(hours * 3600_000);
    return { token: (await this.#insert({ ownerId, name, kind, expiresAt })).token, expiresAt };
  }

  async find(token: string, kinds: readonly StoredToken['kind'][]): Promise<StoredToken | undefined> {
    const [found] = await this.#tokens.find({ where: { hash: hash('sha256', token), kind: kinds }, limit: 1 });
    return found?.expiresAt && Date.parse(found.expiresAt) < Date.now() ? undefined : found;
  }

  get(id: string): Promise<StoredToken | undefined> {
    return this.#tokens.get(id);
  }

  list(ownerId: string, query: ListQuery): Promise<List<StoredToken>> {
    return listOwned(this.#tokens, ownerId, query, { kind: 'api' });
  }

  async anyUsed(ownerId: string): Promise<boolean> {
    return (await this.#tokens.find({ where: { ownerId, kind: 'api' } })).some(({ lastUsedAt }) => lastUsedAt);
  }

  /** Not on every request, which would make each read a write, nor on a full disk, where reads must go on. */
  async noteUse({ id, lastUsedAt }: StoredToken): Promise<void> {
    if (lastUsedAt && Date.now() - Date.parse(lastUsedAt) < lastUsedMilliseconds) return;
    try {
      await this.#tokens.update(id, (token) => ({ ...token, lastUsedAt: new Date().toISOString() }));
    } catch (error) {
      if (!(error instanceof ProblemError && error.code === 'storage_full')) throw error;
    }
  }

  /** True for one caller only. */
  async useUp(id: string): Promise<boolean> {
    const used = await this.#tokens.update(id, (token) =>
      token.lastUsedAt ? undefined : { ...token, lastUsedAt: new Date().toISOString() },
    );
    return used !== undefined;
  }

  remove(id: string): Promise<void> {
    return this.#tokens.remove({ id });
  }

  removeLinks(ownerId: string, kinds: readonly LinkKind[]): Promise<void> {
    return this.#tokens.remove({ ownerId, kind: kinds });
  }

  async #insert(fields: Pick<StoredToken, 'ownerId' | 'name' | 'kind' | 'expiresAt'>): Promise<CreatedToken> {
    const id = uuid();
    const token = `wl_${randomBytes(24).toString('hex')}`;
    await this.#tokens.insert({ ...fields, id, hash: hash('sha256', token), createdAt: new Date().toISOString() });
    return { id, name: fields.name, token };
  }
}
