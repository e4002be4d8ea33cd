import type { Settings, User } from '@watch-and-learn/contracts';
import { betterAuth } from 'better-auth';
import type { Logger } from 'pino';
import type { Background } from '../background.ts';
import { OneAtATime } from '../bus/one-at-a-time.ts';
import type { Platform } from '../platforms/platform.ts';
import { Attempts } from './attempts.ts';
import { authOptions } from './auth.ts';
import { Credentials } from './credentials.ts';
import { createMail } from './mail.ts';
import { PasswordLinks } from './password-links.ts';
import { Passwords } from './passwords.ts';
import { createProvider, type Provider } from './provider.ts';
import { Tokens } from './tokens.ts';
import { Users } from './users.ts';

export interface Accounts {
  administrator: User;
  users: Users;
  tokens: Tokens;
  attempts: Attempts;
  credentials: Credentials;
  passwords: Passwords;
  passwordLinks: PasswordLinks;
  provider: Provider | undefined;
}

export async function createAccounts(
  settings: Settings,
  { store, bus, secret, adminToken }: Pick<Platform, 'store' | 'bus' | 'secret' | 'adminToken'>,
  background: Background,
  log: Logger,
): Promise<Accounts> {
  const mail = createMail(settings, log);
  const options = await authOptions(store, secret, settings.WL_PUBLIC_URL, log);
  const auth = betterAuth(options);
  const records = (await auth.$context).internalAdapter;
  const users = new Users(auth, records);
  const tokens = new Tokens(store.tokens);
  const administrator = await new OneAtATime(bus, 'first-administrator').do(() =>
    users.firstAdministrator(settings.WL_ADMIN_EMAIL, tokens),
  );
  const attempts = new Attempts(store.attempts, secret);
  const parts = { auth, records, users, tokens, attempts };
  const credentials = new Credentials({
    ...parts,
    bus,
    secret,
    administrator: { ...administrator, token: adminToken },
  });
  const passwords = new Passwords({ ...parts, credentials });
  return {
    administrator,
    users,
    tokens,
    attempts,
    credentials,
    passwords,
    passwordLinks: new PasswordLinks({ users, tokens, passwords, attempts, mail, background }),
    provider: createProvider(settings, options, users),
  };
}
