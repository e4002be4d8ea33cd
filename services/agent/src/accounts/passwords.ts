import { ProblemError, type SetPasswordRequest } from '@watch-and-learn/contracts';
import { isAPIError } from 'better-auth/api';
import type { Attempts } from './attempts.ts';
import type { Auth, Records } from './auth.ts';
import type { Caller, Credentials } from './credentials.ts';
import { linkKinds, type Tokens } from './tokens.ts';
import type { Users } from './users.ts';

export const passwordLinkKinds = ['invitation', 'reset'] as const;

export interface PasswordsOptions {
  auth: Auth;
  records: Records;
  users: Users;
  tokens: Tokens;
  attempts: Attempts;
  credentials: Credentials;
}

export function disabledProblem(): ProblemError {
  return new ProblemError('account_disabled', 'This account is disabled. An administrator can enable it.');
}

function wrongPair(): ProblemError {
  return new ProblemError('unauthenticated', 'The email address or the password is wrong.');
}

export class Passwords {
  readonly #options: PasswordsOptions;

  constructor(options: PasswordsOptions) {
    this.#options = options;
  }

  async has(userId: string): Promise<boolean> {
    return (await this.#hashOf(userId)) !== undefined;
  }

  signIn(email: string, password: string, address: string): Promise<{ userId: string; cookies: Headers }> {
    const { auth, records, users, attempts } = this.#options;
    return attempts.guessPassword(address, email, async () => {
      const known = await users.withEmail(email);
      const before = known && (await this.#hashOf(known.id));
      const { response, headers } = await auth.api
        .signInEmail({ body: { email, password }, returnHeaders: true })
        .catch((error: unknown) => {
          if (!isAPIError(error) || error.statusCode >= 500) throw error;
          throw error.body?.code === 'BANNED_USER' ? disabledProblem() : wrongPair();
        });
      // A change while the old password was being checked has ended every sign-in but this one.
      if (before !== (await this.#hashOf(response.user.id))) {
        await records.deleteSession(response.token);
        throw wrongPair();
      }
      return { userId: response.user.id, cookies: headers };
    });
  }

  async change({ user, credential }: Caller, request: SetPasswordRequest, address: string): Promise<void> {
    const { auth, attempts, credentials } = this.#options;
    const hash = await this.#hashOf(user.id);
    if (hash) {
      const password = request.currentPassword;
      if (!password) throw new ProblemError('invalid_request', 'currentPassword: required, since you have one.');
      await attempts.guessPassword(address, user.email, async () => {
        if (await (await auth.$context).password.verify({ hash, password })) return;
        throw new ProblemError('wrong_password', 'The current password is wrong.');
      });
    } else if (credentials.restsOnApiToken(credential)) {
      throw new ProblemError(
        'forbidden',
        'A first password cannot be set with an API token, since it would outlive the token. Ask an administrator for a reset link.',
      );
    }
    await this.set(user.id, request.password, credential.signIn);
  }

  /** Ends the user's open links, and every sign-in but `keptSignIn`. */
  async set(userId: string, password: string, keptSignIn?: string): Promise<void> {
    const { auth, records, tokens, credentials } = this.#options;
    const hash = await (await auth.$context).password.hash(password);
    if (await records.findCredentialAccount(userId)) await records.updatePassword(userId, hash);
    else await records.createAccount({ userId, accountId: userId, providerId: 'credential', password: hash });
    await tokens.removeLinks(userId, linkKinds);
    await credentials.endSignIns(userId, keptSignIn);
  }

  async #hashOf(userId: string): Promise<string | undefined> {
    return (await this.#options.records.findCredentialAccount(userId))?.password ?? undefined;
  }
}
