import { ProblemError, type User } from '@watch-and-learn/contracts';
import { fromNodeHeaders } from 'better-auth/node';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { publicUser } from '../accounts/users.ts';
import type { Services } from './services.ts';

/** Browsers attach cookies to requests from any page, and sockets have no same-origin rule of their own. */
export function requireOwnOrigin(request: FastifyRequest, publicUrl: string | undefined): void {
  const { origin, host } = request.headers;
  if (origin === undefined) return;
  const url = URL.parse(origin);
  if (url && (url.host === host || (publicUrl && url.origin === new URL(publicUrl).origin))) return;
  throw new ProblemError(
    'forbidden',
    `A page on ${origin} may not use your sign-in. If that is this product's address, set WL_PUBLIC_URL to it.`,
  );
}

export function passCookies(from: Headers, reply: FastifyReply): void {
  for (const cookie of from.getSetCookie()) void reply.header('set-cookie', cookie);
}

export async function userWithToken({ tokens, users }: Services, token: string): Promise<User> {
  const id = await tokens.ownerOf(token, 'api');
  const user = id && (await users.get(id));
  if (!user) throw new ProblemError('unauthenticated', 'That token is not valid.');
  return user;
}

export async function identifyCaller(services: Services, request: FastifyRequest, reply: FastifyReply): Promise<User> {
  const bearer = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
  if (bearer) return userWithToken(services, bearer);

  const { headers, response } = await services.auth.api.getSession({
    headers: fromNodeHeaders(request.headers),
    returnHeaders: true,
  });
  if (!response)
    throw new ProblemError('unauthenticated', 'Sign in, or send a token as "Authorization: Bearer TOKEN".');
  requireOwnOrigin(request, services.publicUrl);
  passCookies(headers, reply);
  return publicUser(response.user);
}
