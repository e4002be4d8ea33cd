import { hash } from 'node:crypto';
import { type Settings, SettingsError, type SignInError } from '@watch-and-learn/contracts';
import { betterAuth, type BetterAuthOptions } from 'better-auth';
import { genericOAuth } from 'better-auth/plugins/generic-oauth';
import type { AuthOptions } from './auth.ts';
import type { Users } from './users.ts';

const callbackPath = '/api/v1/sign-in/oidc/callback';
const failurePath = '/sign-in/failed';

/** The library's words for the refusals that a person can do something about. */
const refusals = new Map<string | null, SignInError>([
  ['sign_up_closed', 'sign_up_closed'],
  ['email_not_verified', 'email_not_verified'],
  ['account_not_linked', 'email_not_verified'],
  ['other_identity', 'other_identity'],
  ['BANNED_USER', 'account_disabled'],
]);

/** Where the browser goes next, or why it is turned away. */
export type Leg = { cookies: Headers } & ({ location: string } | { error: SignInError });

export interface Provider {
  name: string;
  /** `next` is a path of ours. */
  begin(next: string): Promise<Leg>;
  finish(query: Record<string, string>, headers: Headers): Promise<Leg>;
}

/** Why a stranger whom the provider vouches for gets no account, if they do not. */
function signUpRefusal(email: string, verified: boolean, domains: string[]): SignInError | undefined {
  if (!verified) return 'email_not_verified';
  const domain = email.slice(email.lastIndexOf('@') + 1).toLowerCase();
  return domains.includes('*') || domains.includes(domain) ? undefined : 'sign_up_closed';
}

function legOf({ headers }: Response): Leg {
  const location = headers.get('location');
  if (location && !location.startsWith(failurePath)) return { location, cookies: headers };
  const error = new URLSearchParams(location?.split('?')[1]).get('error');
  return { error: refusals.get(error) ?? 'provider_failed', cookies: headers };
}

/** OpenID Connect. It has an instance of the library to itself, so a provider that hangs holds up no other sign-in. */
export function createProvider(settings: Settings, shared: AuthOptions, users: Users): Provider | undefined {
  const { WL_OIDC_ISSUER: issuer, WL_OIDC_CLIENT_ID: clientId, WL_OIDC_CLIENT_SECRET: clientSecret } = settings;
  if (!issuer) return undefined;
  if (!clientId || !settings.WL_PUBLIC_URL) {
    throw new SettingsError(`${clientId ? 'WL_PUBLIC_URL' : 'WL_OIDC_CLIENT_ID'} is not set. WL_OIDC_ISSUER needs it.`);
  }
  const issuerUrl = issuer.replace(/\/$/, '');
  // Another issuer may give the same subject to another person.
  const providerId = `oidc-${hash('sha256', issuerUrl).slice(0, 16)}`;
  const openId = genericOAuth({
    config: [
      {
        providerId,
        clientId,
        clientSecret,
        authentication: clientSecret ? 'basic' : undefined,
        discoveryUrl: `${issuerUrl}/.well-known/openid-configuration`,
        requireIdTokenVerification: true,
        redirectURI: new URL(callbackPath, settings.WL_PUBLIC_URL).href,
        scopes: ['openid', 'email'],
      },
    ],
  });
  const options: BetterAuthOptions = {
    ...shared,
    plugins: [...shared.plugins, openId],
    onAPIError: { errorURL: failurePath },
    account: {
      storeStateStrategy: 'cookie',
      updateAccountOnSignIn: false,
      // Only administrators and providers make accounts here, so nobody can have squatted on an address.
      accountLinking: { requireLocalEmailVerified: false },
    },
    user: {
      ...shared.user,
      async validateUserInfo({ user, source }): Promise<{ error: SignInError } | undefined> {
        const { id = '', email = '', emailVerified = false } = user;
        // An address can pass to a new colleague, who must not get the account with it.
        if (source.action === 'link-account' && (await users.isLinkedTo(providerId, id))) {
          return { error: 'other_identity' };
        }
        const error = source.action === 'create-user' && signUpRefusal(email, emailVerified, settings.WL_OIDC_SIGN_UP);
        return error ? { error } : undefined;
      },
    },
    // The provider's tokens are of no further use to us, so they are not kept.
    databaseHooks: {
      account: { create: { before: async () => ({ data: { accessToken: null, refreshToken: null, idToken: null } }) } },
    },
  };
  const { api } = betterAuth(options);

  return {
    name: settings.WL_OIDC_NAME,
    begin: async (next) =>
      legOf(await api.signInSocial({ body: { provider: providerId, callbackURL: next }, asResponse: true })),
    finish: async (query, headers) =>
      legOf(await api.callbackOAuth({ method: 'GET', params: { id: providerId }, query, headers, asResponse: true })),
  };
}
