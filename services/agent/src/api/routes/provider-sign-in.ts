import { ProblemError } from '@watch-and-learn/contracts';
import { fromNodeHeaders } from 'better-auth/node';
import { z } from 'zod';
import type { Provider } from '../../accounts/provider.ts';
import { passCookies, welcome } from '../caller.ts';
import type { Api, Services } from '../services.ts';
import { backToSignIn } from './sign-in.ts';

const config = { public: true };

/** Browsers read `//host` and `/\host` as another site, and drop tabs and line breaks first. */
const OwnPath = z
  .string()
  .max(1000)
  .regex(/^\/(?![/\\])[\x21-\x7e]*$/, 'Expected a path of this site, such as /routines/');

export function providerSignInRoutes(api: Api, services: Services): void {
  function provider(): Provider {
    if (services.provider) return services.provider;
    throw new ProblemError('not_found', 'No OpenID Connect provider is set (WL_OIDC_ISSUER).');
  }

  api.get(
    '/sign-in/oidc',
    {
      config,
      schema: {
        summary: 'Go to the OpenID Connect provider to sign in',
        security: [],
        querystring: z.object({ next: OwnPath.default('/') }),
      },
    },
    async ({ query }, reply) => {
      const leg = await provider().begin(query.next);
      passCookies(leg.cookies, reply);
      return 'error' in leg ? backToSignIn(reply, leg.error) : reply.redirect(leg.location);
    },
  );

  api.get(
    '/sign-in/oidc/callback',
    {
      config,
      schema: {
        summary: 'Where the provider sends people back',
        security: [],
        querystring: z.object({ code: z.string(), state: z.string(), iss: z.string(), error: z.string() }).partial(),
      },
    },
    async ({ query, headers }, reply) => {
      const leg = await provider().finish(query, fromNodeHeaders(headers));
      const cookie = leg.cookies.getSetCookie().map((line) => line.split(';')[0]);
      const caller = await services.credentials.ofCookie(new Headers({ cookie: cookie.join('; ') }));
      if ('error' in leg || !caller) return backToSignIn(reply, 'error' in leg ? leg.error : 'provider_failed');
      await welcome(services, reply, { userId: caller.user.id, cookies: leg.cookies }, 'oidc');
      return reply.redirect(leg.location);
    },
  );
}
