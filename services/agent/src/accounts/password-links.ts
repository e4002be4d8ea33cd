import { type CreatedPasswordLink, type PasswordLink, ProblemError, type User } from '@watch-and-learn/contracts';
import type { Background } from '../background.ts';
import { type Attempts, networkOf, TooManyAttempts } from './attempts.ts';
import type { MailLink } from './mail.ts';
import { disabledProblem, passwordLinkKinds, type Passwords } from './passwords.ts';
import type { Tokens } from './tokens.ts';
import type { Users } from './users.ts';

const pages = { invitation: '/welcome/', reset: '/reset/' };
/** An administrator's link may have to be passed on by hand. */
const hoursValid = { invitation: 7 * 24, reset: 24, forgotten: 1 };

export interface PasswordLinksOptions {
  users: Users;
  tokens: Tokens;
  passwords: Passwords;
  attempts: Attempts;
  mail: MailLink | undefined;
  background: Background;
}

function expiredProblem(): ProblemError {
  return new ProblemError('link_expired', 'This link has expired or has been used. Ask for a new one.');
}

/** Invitations and resets. Each lets its holder choose the account's password, once. */
export class PasswordLinks {
  readonly #options: PasswordLinksOptions;

  constructor(options: PasswordLinksOptions) {
    this.#options = options;
  }

  get mailed(): boolean {
    return this.#options.mail !== undefined;
  }

  /** Replaces the user's earlier links. `origin` is for the copy that is returned, never for the mail. */
  async issue(user: User, kind: PasswordLink['kind'], origin: string): Promise<CreatedPasswordLink> {
    const { tokens, mail } = this.#options;
    if (user.disabled) throw disabledProblem();
    await tokens.removeLinks(user.id, passwordLinkKinds);
    const { link, path } = await this.#make(user, kind);
    const outcome = mail ? ((await mail(link, path)) ? 'sent' : 'failed') : 'off';
    return { ...link, userId: user.id, url: origin + path, mail: outcome };
  }

  /** All that depends on the account comes after the answer, so that not even its timing tells. */
  async forgot(email: string, address: string): Promise<void> {
    const { users, passwords, attempts, mail, background } = this.#options;
    await attempts.take(['resetRequestsFromNetwork', networkOf(address)]);
    if (!mail) return;
    background.run('mail a password reset', async () => {
      const user = await users.withEmail(email);
      // A mailbox must not be a way round the provider for someone who only signs in there.
      if (!user || user.disabled || !(await passwords.has(user.id))) return;
      try {
        await attempts.take(['resetMailsToAccount', user.id]);
      } catch (error) {
        if (error instanceof TooManyAttempts) return;
        throw error;
      }
      // Earlier links stay, or a stranger could cancel the one that the owner is about to open.
      const { link, path } = await this.#make(user, 'forgotten');
      await mail(link, path);
    });
  }

  async check(token: string, address: string): Promise<PasswordLink & { id: string; userId: string; purpose: string }> {
    const { users, tokens, attempts } = this.#options;
    const found = await tokens.find(token, passwordLinkKinds);
    const user = found && (await users.get(found.ownerId));
    if (!found?.expiresAt || found.lastUsedAt || !user || user.disabled) {
      await attempts.noteWrong(['linksFromNetwork', networkOf(address)], token);
      throw expiredProblem();
    }
    const kind = found.kind === 'invitation' ? 'invitation' : 'reset';
    return { id: found.id, userId: user.id, purpose: found.name, kind, email: user.email, expiresAt: found.expiresAt };
  }

  /** Returns the user's id. */
  async use(token: string, password: string, address: string): Promise<string> {
    const { users, tokens, passwords, attempts } = this.#options;
    const { id, userId, email, purpose } = await this.check(token, address);
    if (!(await tokens.useUp(id))) throw expiredProblem();
    // How an administrator lets in someone whom the provider has made anew.
    if (purpose === 'reset') await users.unlinkProviders(userId);
    await passwords.set(userId, password);
    await attempts.noteOwnerAt(address, email);
    return userId;
  }

  async #make(user: User, purpose: keyof typeof hoursValid): Promise<{ link: PasswordLink; path: string }> {
    const kind = purpose === 'forgotten' ? 'reset' : purpose;
    const { token, expiresAt } = await this.#options.tokens.issueExpiring(user.id, kind, hoursValid[purpose], purpose);
    return { link: { kind, email: user.email, expiresAt }, path: `${pages[kind]}?token=${token}` };
  }
}
