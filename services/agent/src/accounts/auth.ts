import { betterAuth, type BetterAuthOptions, type BetterAuthPlugin } from 'better-auth';
import { createAuthEndpoint } from 'better-auth/api';
import { setSessionCookie } from 'better-auth/cookies';
import { admin } from 'better-auth/plugins/admin';
import { z } from 'zod';
import type { Store } from '../store/store.ts';

const signInDays = 30;

/** Starts a cookie session for a user who has shown a token. Only our own routes can call it. */
const vouchedSignIn = {
  id: 'vouched-sign-in',
  endpoints: {
    signInVouched: createAuthEndpoint(
      '/sign-in/vouched',
      { method: 'POST', body: z.object({ userId: z.string() }), metadata: { SERVER_ONLY: true } },
      async (context) => {
        const { internalAdapter } = context.context;
        const user = await internalAdapter.findUserById(context.body.userId);
        if (!user) throw context.error('UNAUTHORIZED');
        await setSessionCookie(context, { user, session: await internalAdapter.createSession(user.id) });
        return context.json({ signedIn: true });
      },
    ),
  },
} satisfies BetterAuthPlugin;

const fixedOptions = {
  plugins: [admin(), vouchedSignIn],
  session: { expiresIn: signInDays * 24 * 3600 },
  advanced: { cookiePrefix: 'watch-and-learn' },
  telemetry: { enabled: false },
  logger: { level: 'error' },
} satisfies BetterAuthOptions;

export type Auth = ReturnType<typeof betterAuth<typeof fixedOptions>>;

export async function createAuth(store: Store, secret: string, publicUrl: string | undefined): Promise<Auth> {
  // The scheme of `baseURL` decides whether cookies are marked Secure.
  const options = { ...fixedOptions, secret, baseURL: publicUrl ?? 'http://localhost' };
  const withDatabase = { ...options, database: await store.accountsDatabase(options) };
  return betterAuth<typeof fixedOptions>(withDatabase);
}
