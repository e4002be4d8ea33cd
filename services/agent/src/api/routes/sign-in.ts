import { Me, SignInRequest } from '@watch-and-learn/contracts';
import { fromNodeHeaders } from 'better-auth/node';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { passCookies, requireOwnOrigin, userWithToken } from '../caller.ts';
import type { Api, Services } from '../services.ts';
import { NoContent } from './schemas.ts';

export function signInRoutes(api: Api, services: Services): void {
  const { auth, tokens, features, publicUrl } = services;
  const config = { public: true };

  async function signIn(userId: string, reply: FastifyReply): Promise<void> {
    passCookies((await auth.api.signInVouched({ body: { userId }, returnHeaders: true })).headers, reply);
  }

  api.get(
    '/sign-in',
    {
      config,
      schema: {
        summary: 'Follow a sign-in link',
        security: [],
        querystring: z.object({ token: z.string().default('') }),
      },
    },
    async ({ query }, reply) => {
      const userId = await tokens.ownerOf(query.token, 'link');
      if (userId) await signIn(userId, reply);
      return reply.redirect(userId ? '/' : '/sign-in/?error=link_expired');
    },
  );

  api.post(
    '/sign-in',
    {
      config,
      schema: {
        summary: 'Trade a token for a sign-in cookie',
        security: [],
        body: SignInRequest,
        response: { 200: Me },
      },
    },
    async (request, reply) => {
      requireOwnOrigin(request, publicUrl);
      const user = await userWithToken(services, request.body.token);
      await signIn(user.id, reply);
      return { ...user, hasPassword: false, features };
    },
  );

  api.post(
    '/sign-out',
    {
      config,
      schema: { summary: 'End the sign-in that the cookie stands for', security: [], response: { 204: NoContent } },
    },
    async (request, reply) => {
      requireOwnOrigin(request, publicUrl);
      passCookies(
        (await auth.api.signOut({ headers: fromNodeHeaders(request.headers), returnHeaders: true })).headers,
        reply,
      );
      return reply.code(204).send();
    },
  );
}
