import {
  Me,
  PasswordSignInRequest,
  ProblemError,
  type SignInError,
  SignInMethods,
  SignInRequest,
} from '@watch-and-learn/contracts';
import { fromNodeHeaders } from 'better-auth/node';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { networkOf, TooManyAttempts } from '../../accounts/attempts.ts';
import { passCookies, welcome } from '../caller.ts';
import type { Api, Services } from '../services.ts';
import { NoContent } from './schemas.ts';

const config = { public: true };

export function backToSignIn(reply: FastifyReply, error: SignInError): FastifyReply {
  return reply.redirect(`/sign-in/?error=${error}`);
}

export function signInRoutes(api: Api, services: Services): void {
  const { users, tokens, credentials, passwords, passwordLinks, attempts, provider, audit } = services;

  api.get(
    '/sign-in/methods',
    { config, schema: { summary: 'The ways to sign in', security: [], response: { 200: SignInMethods } } },
    () => ({ oidc: provider && { name: provider.name }, resetByMail: passwordLinks.mailed }),
  );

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
    async ({ query, ip }, reply) => {
      const userId = (await tokens.find(query.token, ['link']))?.ownerId;
      if (userId) {
        await welcome(services, reply, { userId, cookies: await credentials.signIn({ userId }) }, 'link');
        return reply.redirect('/');
      }
      try {
        await attempts.noteWrong(['linksFromNetwork', networkOf(ip)], query.token);
        return backToSignIn(reply, 'link_expired');
      } catch (error) {
        if (error instanceof TooManyAttempts) return backToSignIn(reply, 'too_many_attempts');
        throw error;
      }
    },
  );

  api.post(
    '/sign-in',
    {
      config,
      schema: {
        summary: 'Trade a token for a sign-in cookie, which ends when the token does',
        security: [],
        body: SignInRequest,
        response: { 200: Me },
      },
    },
    async ({ body, ip }, reply) => {
      const { user, credential } = await credentials.ofToken(body.token, ip);
      return welcome(services, reply, { userId: user.id, cookies: await credentials.signIn(credential) }, 'token');
    },
  );

  api.post(
    '/sign-in/password',
    {
      config,
      schema: { summary: 'Sign in with a password', security: [], body: PasswordSignInRequest, response: { 200: Me } },
    },
    async (request, reply) => {
      const { email, password } = request.body;
      const signedIn = await passwords.signIn(email, password, request.ip).catch(async (error: unknown) => {
        if (error instanceof ProblemError && error.code === 'unauthenticated') {
          // Only a known address is noted: what was typed in its place may be a password.
          const user = await users.withEmail(email);
          await audit.record(request, 'user.sign_in_failed', user?.id, user && { email: user.email });
        }
        throw error;
      });
      return welcome(services, reply, signedIn, 'password');
    },
  );

  api.post(
    '/sign-out',
    {
      config,
      schema: { summary: 'End the sign-in that the cookie stands for', security: [], response: { 204: NoContent } },
    },
    async (request, reply) => {
      const { user, cookies } = await credentials.signOut(fromNodeHeaders(request.headers));
      if (user) await audit.record({ user, ip: request.ip, log: request.log }, 'user.signed_out', user.id);
      passCookies(cookies, reply);
      return reply.code(204).send();
    },
  );
}
