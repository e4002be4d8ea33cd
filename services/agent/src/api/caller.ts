import type { IncomingMessage } from 'node:http';
import { closeCodes, type Me, ProblemError, type User } from '@watch-and-learn/contracts';
import { fromNodeHeaders } from 'better-auth/node';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { WebSocket } from 'ws';
import { TooManyAttempts } from '../accounts/attempts.ts';
import type { Caller, Credential } from '../accounts/credentials.ts';
import { requireOwnOrigin } from './origin.ts';
import type { Api, Services } from './services.ts';
import { closedSignal } from './sockets/closed-signal.ts';

/** Long enough for the close code to arrive. */
const goodbyeMilliseconds = 2000;

export function passCookies(from: Headers, reply: FastifyReply): void {
  for (const cookie of from.getSetCookie()) void reply.header('set-cookie', cookie);
}

export async function describeCaller({ passwords, features }: Services, user: User): Promise<Me> {
  return { ...user, hasPassword: await passwords.has(user.id), features };
}

/** Ends every way of signing in. */
export async function welcome(
  services: Services,
  reply: FastifyReply,
  { userId, cookies }: { userId: string; cookies: Headers },
  method: 'password' | 'token' | 'link' | 'oidc',
): Promise<Me> {
  const { request } = reply;
  request.user = await services.users.update(userId, { lastSignedInAt: new Date() });
  await services.audit.record(request, 'user.signed_in', userId, { method });
  passCookies(cookies, reply);
  return describeCaller(services, request.user);
}

export function bearerToken({ headers }: FastifyRequest): string | undefined {
  return /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
}

async function identifyCaller(services: Services, request: FastifyRequest, reply: FastifyReply): Promise<Caller> {
  const bearer = bearerToken(request);
  if (bearer) return services.credentials.ofToken(bearer, request.ip);

  const caller = await services.credentials.ofCookie(fromNodeHeaders(request.headers));
  if (!caller) throw new ProblemError('unauthenticated', 'Sign in, or send a token as "Authorization: Bearer TOKEN".');
  requireOwnOrigin(request, services.publicUrl);
  passCookies(caller.cookies, reply);
  return caller;
}

/** A client that does not answer the goodbye could otherwise go on sending keys. */
function turnOut(socket: WebSocket, code: number, reason: string): void {
  socket.removeAllListeners('message').close(code, reason);
  socket.resume();
  setTimeout(() => socket.terminate(), goodbyeMilliseconds).unref();
}

/** Every route needs a sign-in unless it says otherwise, and every socket lasts only as long as that sign-in. */
export function requireSignIn(api: Api, services: Services): void {
  const upgrades = new WeakMap<IncomingMessage, Credential>();
  api.decorateRequest('user');
  api.decorateRequest('credential');

  api.addHook('onRequest', async (request, reply) => {
    void reply.header('cache-control', 'no-store');
    const { config } = request.routeOptions;
    if (config.public) return request.method === 'POST' ? requireOwnOrigin(request, services.publicUrl) : undefined;
    ({ user: request.user, credential: request.credential } = await identifyCaller(services, request, reply));
    if (config.administrators && request.user.role !== 'admin') {
      throw new ProblemError('forbidden', 'Only an administrator can do that.');
    }
    if (request.ws) upgrades.set(request.raw, request.credential);
  });

  api.addHook('onError', async (_request, reply, error) => {
    if (error instanceof TooManyAttempts) void reply.header('retry-after', error.retryAfterSeconds);
  });

  api.websocketServer.on('connection', (socket, upgrade) => {
    const credential = upgrades.get(upgrade);
    if (!credential) return;
    services.credentials.whenEnded(credential, closedSignal(socket)).then(
      (ended) => ended && turnOut(socket, closeCodes.signedOut, 'You are signed out.'),
      () => turnOut(socket, closeCodes.browserUnreachable, 'Your sign-in could not be checked.'),
    );
  });
}
