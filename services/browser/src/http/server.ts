import type { Server } from 'node:http';
import websocket from '@fastify/websocket';
import { keepAlive, limits, ProblemError } from '@watch-and-learn/contracts';
import Fastify, { type FastifyError } from 'fastify';
import { z } from 'zod';
import { addRoutes, type RouteParts } from './routes.ts';
import type { TokenCheck } from './tokens.ts';

/** A step holds its value in several places, and JSON can spell a character with six. */
const bodyBytes = 8 * limits.requestBytes;
const socketMessageBytes = 2 * limits.requestBytes;

function problemOf(error: FastifyError): ProblemError {
  if (error instanceof ProblemError) return error;
  if (error instanceof z.ZodError) return new ProblemError('invalid_request', z.prettifyError(error));
  if (error.statusCode === 413) return new ProblemError('too_large', `A request is limited to ${bodyBytes} bytes.`);
  if (error.statusCode && error.statusCode < 500) return new ProblemError('invalid_request', error.message);
  console.error(error);
  return new ProblemError('internal', 'The browser process failed. Its log says why.');
}

/** It never listens: `Port` hands it connections. */
export async function apiServer(parts: RouteParts, checkToken: TokenCheck): Promise<Server> {
  const app = Fastify({ bodyLimit: bodyBytes });
  await app.register(websocket, { options: { maxPayload: socketMessageBytes } });
  app.websocketServer.on('connection', keepAlive);

  app.addHook('onRequest', async (request) => {
    if (request.routeOptions.url !== '/healthz') await checkToken(request.headers.authorization);
  });
  app.setNotFoundHandler(() => {
    throw new ProblemError('not_found', 'There is no such route.');
  });
  app.setErrorHandler((error: FastifyError, _request, reply) => {
    const problem = problemOf(error).toProblem();
    return reply.status(problem.status).type('application/problem+json').send(problem);
  });

  addRoutes(app, parts);
  await app.ready();
  return app.server;
}
