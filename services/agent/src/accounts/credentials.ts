import { createHmac } from 'node:crypto';
import { ProblemError, type User } from '@watch-and-learn/contracts';
import type { Bus } from '../bus/bus.ts';
import { readUntil } from '../bus/read-until.ts';
import { topics } from '../bus/topics.ts';
import { type Attempts, networkOf } from './attempts.ts';
import type { Auth, Records } from './auth.ts';
import type { Tokens } from './tokens.ts';
import { publicUser, type Users } from './users.ts';

/** A token this long is taken to be beyond guessing, like those that we generate. */
const unguessableCharacters = 32;

/** What a caller showed: a token, a cookie's sign-in, or a sign-in that was got with a token. */
export interface Credential {
  userId: string;
  tokenId?: string;
  signIn?: string;
}

export interface Caller {
  user: User;
  credential: Credential;
}

export interface CredentialsOptions {
  auth: Auth;
  records: Records;
  users: Users;
  tokens: Tokens;
  attempts: Attempts;
  bus: Bus;
  secret: string;
  administrator: { id: string; token: string };
}

/** Says who a token or a cookie stands for, ends them, and tells their sockets. */
export class Credentials {
  readonly #options: CredentialsOptions;

  constructor(options: CredentialsOptions) {
    this.#options = options;
  }

  async ofToken(token: string, address: string): Promise<Caller> {
    const { tokens, users } = this.#options;
    const stored = await tokens.find(token, ['api']);
    const credential = stored
      ? { userId: stored.ownerId, tokenId: stored.id }
      : await this.#ofAdministratorToken(token, address);
    const user = credential && (await users.get(credential.userId));
    if (!user) throw new ProblemError('unauthenticated', 'That token is not valid.');
    if (user.disabled) throw new ProblemError('unauthenticated', "That token's account is disabled.");
    if (stored) await tokens.noteUse(stored);
    return { user, credential };
  }

  /** `cookies` renew the sign-in. */
  async ofCookie(headers: Headers): Promise<(Caller & { cookies: Headers }) | undefined> {
    const { api } = this.#options.auth;
    const { response, headers: cookies } = await api
      .getSession({ headers, returnHeaders: true })
      // Renewing is a write, which a full disk refuses.
      .catch(() => api.getSession({ headers, query: { disableRefresh: true }, returnHeaders: true }));
    if (!response) return undefined;
    const user = publicUser(response.user);
    const credential = {
      userId: user.id,
      signIn: response.session.token,
      tokenId: response.session.tokenId ?? undefined,
    };
    return !user.disabled && (await this.#tokenHolds(credential)) ? { user, credential, cookies } : undefined;
  }

  /** The cookies of a new sign-in, which lasts no longer than the token that it was got with, if any. */
  async signIn({ userId, tokenId }: Credential): Promise<Headers> {
    return (await this.#options.auth.api.signInVouched({ body: { userId, tokenId }, returnHeaders: true })).headers;
  }

  /** Who was signed in, and the cookies that clear the browser's. */
  async signOut(headers: Headers): Promise<{ user: User | undefined; cookies: Headers }> {
    const { auth, records, bus } = this.#options;
    const caller = await this.ofCookie(headers);
    if (caller?.credential.signIn) {
      // The library's own sign-out reports success even if the store fails.
      await records.deleteSession(caller.credential.signIn);
      bus.notify(topics.credentials(caller.user.id));
    }
    return { user: caller?.user, cookies: (await auth.api.signOut({ headers, returnHeaders: true })).headers };
  }

  async endSignIns(userId: string, except?: string): Promise<void> {
    const { auth, bus } = this.#options;
    const others = except ? [{ field: 'token', operator: 'ne' as const, value: except }] : [];
    const { adapter } = await auth.$context;
    await adapter.deleteMany({ model: 'session', where: [{ field: 'userId', value: userId }, ...others] });
    bus.notify(topics.credentials(userId));
  }

  async revokeToken(userId: string, tokenId: string): Promise<void> {
    const { tokens, bus } = this.#options;
    const token = await tokens.get(tokenId);
    if (token?.ownerId !== userId || token.kind !== 'api') {
      throw new ProblemError('not_found', `There is no token ${tokenId}.`);
    }
    await tokens.remove(tokenId);
    bus.notify(topics.credentials(userId));
  }

  /** An API token, or a sign-in that was got with one. `WL_ADMIN_TOKEN` is neither. */
  restsOnApiToken({ tokenId }: Credential): boolean {
    return tokenId !== undefined && tokenId !== this.#idOf(this.#options.administrator.token);
  }

  /** True once the credential no longer holds; false if `signal` aborts first. */
  async whenEnded(credential: Credential, signal: AbortSignal): Promise<boolean> {
    const topic = topics.credentials(credential.userId);
    const holds = (): Promise<boolean> => this.#holds(credential);
    return !(await readUntil(this.#options.bus, topic, holds, (held) => !held, signal));
  }

  async #holds(credential: Credential): Promise<boolean> {
    const { users, records } = this.#options;
    if (credential.signIn) {
      const found = await records.findSession(credential.signIn);
      if (!found || found.session.expiresAt.getTime() < Date.now()) return false;
    }
    return (await users.get(credential.userId))?.disabled === false && this.#tokenHolds(credential);
  }

  async #tokenHolds(credential: Credential): Promise<boolean> {
    const { tokenId = '' } = credential;
    return !this.restsOnApiToken(credential) || (await this.#options.tokens.get(tokenId)) !== undefined;
  }

  /** The one token that a person chooses. While an address may not guess, a short one is not even compared. */
  async #ofAdministratorToken(token: string, address: string): Promise<Credential | undefined> {
    const { attempts, administrator } = this.#options;
    const network = networkOf(address);
    if (administrator.token.length < unguessableCharacters) await attempts.requireRoom(['tokensFromNetwork', network]);
    const tokenId = this.#idOf(token);
    if (tokenId === this.#idOf(administrator.token)) return { userId: administrator.id, tokenId };
    await attempts.noteWrong(['tokensFromNetwork', network], token);
    return undefined;
  }

  /** Changes with the setting, which so ends the sign-ins that the old value gave. */
  #idOf(administratorToken: string): string {
    return createHmac('sha256', this.#options.secret).update(`token ${administratorToken}`).digest('hex');
  }
}
