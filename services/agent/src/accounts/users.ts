import { type List, type ListQuery, ProblemError, SettingsError, type User } from '@watch-and-learn/contracts';
import type { Auth, Records } from './auth.ts';
import { linkKinds, type Tokens } from './tokens.ts';

interface LibraryUser {
  id: string;
  email: string;
  role?: string | null;
  banned?: boolean | null;
  lastSignedInAt?: Date | null;
  createdAt: Date;
}

export function publicUser({ id, email, role, banned, lastSignedInAt, createdAt }: LibraryUser): User {
  return {
    id,
    email,
    role: role === 'admin' ? 'admin' : 'user',
    disabled: banned === true,
    lastSignedInAt: lastSignedInAt?.toISOString(),
    createdAt: createdAt.toISOString(),
  };
}

export class Users {
  readonly #auth: Auth;
  readonly #records: Records;

  constructor(auth: Auth, records: Records) {
    this.#auth = auth;
    this.#records = records;
  }

  async get(id: string): Promise<User | undefined> {
    const user = await this.#records.findUserById(id);
    return user ? publicUser(user) : undefined;
  }

  async existing(id: string): Promise<User> {
    const user = await this.get(id);
    if (!user) throw new ProblemError('not_found', `There is no user ${id}.`);
    return user;
  }

  async withEmail(email: string): Promise<User | undefined> {
    const found = await this.#records.findUserByEmail(email);
    return found ? publicUser(found.user) : undefined;
  }

  /** By id, leaving out those who no longer exist. */
  async byId(ids: string[]): Promise<Map<string, User>> {
    const value = [...new Set(ids)];
    if (value.length === 0) return new Map();
    const found = await this.#records.listUsers(value.length, 0, undefined, [{ field: 'id', operator: 'in', value }]);
    return new Map(found.map((user) => [user.id, publicUser(user)]));
  }

  async page({ cursor = '', limit }: ListQuery): Promise<List<User>> {
    const found = await this.#records.listUsers(limit + 1, 0, { field: 'email', direction: 'asc' }, [
      { field: 'email', operator: 'gt', value: Buffer.from(cursor, 'base64url').toString() },
    ]);
    const last = found.length > limit ? found[limit - 1] : undefined;
    return {
      items: found.slice(0, limit).map(publicUser),
      next: last ? Buffer.from(last.email).toString('base64url') : null,
    };
  }

  async create(email: string, role: User['role']): Promise<User> {
    try {
      return publicUser((await this.#auth.api.createUser({ body: { email, name: email, role } })).user);
    } catch (error) {
      if (await this.withEmail(email)) throw new ProblemError('email_taken', `${email} already has an account.`);
      throw error;
    }
  }

  async update(id: string, fields: Pick<LibraryUser, 'role' | 'banned' | 'lastSignedInAt'>): Promise<User> {
    await this.#records.updateUser(id, fields);
    return this.existing(id);
  }

  remove(id: string): Promise<void> {
    return this.#records.deleteUser(id);
  }

  async isLinkedTo(provider: string, id: string): Promise<boolean> {
    return (await this.#records.findAccounts(id)).some(({ providerId }) => providerId === provider);
  }

  async unlinkProviders(userId: string): Promise<void> {
    for (const { id, providerId } of await this.#records.findAccounts(userId)) {
      if (providerId !== 'credential') await this.#records.deleteAccount(id);
    }
  }

  /** The same account for good: a changed address renames it, so that its routines stay with it. */
  async firstAdministrator(email: string, tokens: Tokens): Promise<User> {
    const [first] = await this.#records.listUsers(1, 0, { field: 'createdAt', direction: 'asc' }, [
      { field: 'role', value: 'admin' },
    ]);
    if (!first) return this.create(email, 'admin');
    if (first.email === email.toLowerCase()) return publicUser(first);
    if (await this.withEmail(email)) {
      throw new SettingsError(`WL_ADMIN_EMAIL is "${email}". Expected an address that no other user has.`);
    }
    // The new address may be another person's. The rename comes last, so a start that is cut short does this again.
    await tokens.removeLinks(first.id, linkKinds);
    await this.#records.deleteAccounts(first.id);
    await this.#records.deleteUserSessions(first.id);
    return publicUser(await this.#records.updateUser(first.id, { email: email.toLowerCase() }));
  }
}
