import { hash, randomBytes } from 'node:crypto';
import type { CreatedToken, StoredToken } from '@watch-and-learn/contracts';
import { v7 as uuid } from 'uuid';
import type { Collection } from '../store/store.ts';

const linkHours = 24;

/** API tokens and sign-in links. Only their hashes are kept. */
export class Tokens {
  readonly #tokens: Collection<StoredToken>;
  readonly #admin: { ownerId: string; hash: string };

  constructor(tokens: Collection<StoredToken>, adminId: string, adminToken: string) {
    this.#tokens = tokens;
    this.#admin = { ownerId: adminId, hash: hash('sha256', adminToken) };
  }

  issue(ownerId: string, name: string): Promise<CreatedToken> {
    return this.#insert({ ownerId, name, kind: 'api' });
  }

  async issueLink(ownerId: string): Promise<string> {
    await this.#tokens.remove({ kind: 'link', expiresAt: { before: new Date().toISOString() } });
    const expiresAt = new Date(Date.now() + linkHours * 3600_000).toISOString();
    return (await this.#insert({ ownerId, name: 'Sign-in link', kind: 'link', expiresAt })).token;
  }

  async ownerOf(token: string, kind: StoredToken['kind']): Promise<string | undefined> {
    const tokenHash = hash('sha256', token);
    if (kind === 'api' && tokenHash === this.#admin.hash) return this.#admin.ownerId;
    const [found] = await this.#tokens.find({ where: { hash: tokenHash, kind }, limit: 1 });
    return found?.expiresAt && Date.parse(found.expiresAt) < Date.now() ? undefined : found?.ownerId;
  }

  async #insert(fields: Pick<StoredToken, 'ownerId' | 'name' | 'kind' | 'expiresAt'>): Promise<CreatedToken> {
    const id = uuid();
    const token = `wl_${randomBytes(24).toString('hex')}`;
    await this.#tokens.insert({ ...fields, id, hash: hash('sha256', token), createdAt: new Date().toISOString() });
    return { id, name: fields.name, token };
  }
}
