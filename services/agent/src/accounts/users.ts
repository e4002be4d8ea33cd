import { ProblemError, SettingsError, type User } from '@watch-and-learn/contracts';
import type { Auth } from './auth.ts';

interface LibraryUser {
  id: string;
  email: string;
  role?: string | null;
  banned?: boolean | null;
  createdAt: Date;
}

export function publicUser({ id, email, role, banned, createdAt }: LibraryUser): User {
  return { id, email, role: role === 'admin' ? 'admin' : 'user', disabled: banned === true, createdAt: createdAt.toISOString() };
}

export class Users {
  readonly #auth: Auth;

  constructor(auth: Auth) {
    this.#auth = auth;
  }

  async get(id: string): Promise<User | undefined> {
    const user = await (await this.#auth.$context).internalAdapter.findUserById(id);
    return user ? publicUser(user) : undefined;
  }

  async withEmail(email: string): Promise<User | undefined> {
    const found = await (await this.#auth.$context).internalAdapter.findUserByEmail(email);
    return found ? publicUser(found.user) : undefined;
  }

  async create(email: string, role: User['role']): Promise<User> {
    try {
      return publicUser((await this.#auth.api.createUser({ body: { email, name: email, role } })).user);
    } catch (error) {
      if (await this.withEmail(email)) throw new ProblemError('email_taken', `${email} already has an account.`);
      throw error;
    }
  }

  /** The same account for good: a changed address renames it, so that its routines stay with it. */
  async firstAdministrator(email: string): Promise<User> {
    const { internalAdapter } = await this.#auth.$context;
    const [first] = await internalAdapter.listUsers(1, 0, { field: 'createdAt', direction: 'asc' }, [
      { field: 'role', value: 'admin' },
    ]);
    if (!first) return this.create(email, 'admin');
    if (first.email === email.toLowerCase()) return publicUser(first);
    if (await this.withEmail(email)) {
      throw new SettingsError(`WL_ADMIN_EMAIL is "${email}". Expected an address that no other user has.`);
    }
    return publicUser(await internalAdapter.updateUser(first.id, { email: email.toLowerCase() }));
  }
}
