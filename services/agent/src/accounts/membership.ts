import { type EditUserRequest, ProblemError, type StoredSession, type User } from '@watch-and-learn/contracts';
import type { SessionRecords } from '../sessions/session-records.ts';
import type { Sessions } from '../sessions/sessions.ts';
import type { Accounts } from './index.ts';
import { passwordLinkKinds } from './passwords.ts';

export interface MembershipOptions extends Pick<Accounts, 'administrator' | 'users' | 'tokens' | 'credentials'> {
  sessionRecords: SessionRecords;
  sessions: Sessions;
  eraseDataOf: (userId: string) => Promise<void>;
}

/** Changes what a user may do, and ends what they have going when they may do nothing. */
export class Membership {
  readonly #options: MembershipOptions;

  constructor(options: MembershipOptions) {
    this.#options = options;
  }

  async change({ id, email }: User, { role, disabled }: EditUserRequest): Promise<User> {
    const { administrator, users, tokens, credentials, sessionRecords } = this.#options;
    // Unlike a count of administrators, this rule cannot be raced, and it keeps WL_ADMIN_TOKEN a way back in.
    if (id === administrator.id && (role === 'user' || disabled)) {
      throw new ProblemError(
        'last_administrator',
        `${email} is the first administrator, whom the installation always keeps. To pass the account on, change WL_ADMIN_EMAIL and WL_ADMIN_TOKEN.`,
      );
    }
    const user = await users.update(id, { ...(role && { role }), ...(disabled !== undefined && { banned: disabled }) });
    if (disabled) {
      await credentials.endSignIns(id);
      await tokens.removeLinks(id, passwordLinkKinds);
      await this.endSessionsOfLeavers(await sessionRecords.live());
    }
    return user;
  }

  /** The account goes last, so that a deletion which is cut short can be repeated. */
  async remove(user: User): Promise<void> {
    await this.change(user, { disabled: true });
    await this.#options.eraseDataOf(user.id);
    await this.#options.users.remove(user.id);
  }

  /** Also run now and then, for a session that began just as its owner was disabled. Runs end with their sessions. */
  async endSessionsOfLeavers(live: StoredSession[]): Promise<void> {
    const { users, sessions } = this.#options;
    const owners = await users.byId(live.map(({ ownerId }) => ownerId));
    for (const session of live) if (owners.get(session.ownerId)?.disabled !== false) await sessions.end(session);
  }
}
