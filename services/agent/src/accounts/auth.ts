import { betterAuth, type BetterAuthOptions, type BetterAuthPlugin } from 'better-auth';
import { createAuthEndpoint } from 'better-auth/api';
import { setSessionCookie } from 'better-auth/cookies';
import { admin } from 'better-auth/plugins/admin';
import type { Logger } from 'pino';
import { z } from 'zod';
import type { AccountsDatabase, Store } from '../store/store.ts';

const signInDays = 30;

/** Starts a cookie session for a user who has shown a token or a link. Only our own routes can call it. */
const vouchedSignIn = {
  id: 'vouched-sign-in',
  endpoints: {
    signInVouched: createAuthEndpoint(
      '/sign-in/vouched',
      {
        method: 'POST',
        body: z.object({ userId: z.string(), tokenId: z.string().optional() }),
        metadata: { SERVER_ONLY: true },
      },
      async (context) => {
        const { internalAdapter } = context.context;
        const { userId, tokenId } = context.body;
        const user = await internalAdapter.findUserById(userId);
        if (!user) throw context.error('UNAUTHORIZED');
        await setSessionCookie(context, {
          user,
          session: await internalAdapter.createSession(userId, false, { tokenId }),
        });
        return context.json({ signedIn: true });
      },
    ),
  },
} satisfies BetterAuthPlugin;

/** All that decides the library's tables, whatever the settings. */
export const accountsSchema = {
  plugins: [admin(), vouchedSignIn],
  emailAndPassword: { enabled: true, disableSignUp: true, maxPasswordLength: 256 },
  user: { additionalFields: { lastSignedInAt: { type: 'date', required: false, input: false } } },
  session: {
    expiresIn: signInDays * 24 * 3600,
    additionalFields: { tokenId: { type: 'string', required: false, input: false } },
  },
  advanced: { cookiePrefix: 'watch-and-learn' },
  telemetry: { enabled: false },
} satisfies BetterAuthOptions;

export type AuthOptions = typeof accountsSchema & Pick<BetterAuthOptions, 'logger'> & { database: AccountsDatabase };

/** Its own HTTP handler is never mounted: only our routes reach it. */
export type Auth = ReturnType<typeof betterAuth<AuthOptions>>;

export async function authOptions(
  store: Store,
  secret: string,
  publicUrl: string | undefined,
  log: Logger,
): Promise<AuthOptions> {
  const logger: BetterAuthOptions['logger'] = {
    level: 'error',
    log: (_level, message, cause: unknown) => log.warn({ err: cause }, `Sign-in: ${message}`),
  };
  // The scheme of `baseURL` decides whether cookies are marked Secure.
  const options = { ...accountsSchema, secret, baseURL: publicUrl ?? 'http://localhost', logger };
  return { ...options, database: await store.accountsDatabase(options) };
}

/** The library's users, sign-ins, passwords and links to providers. */
export type Records = Awaited<Auth['$context']>['internalAdapter'];
