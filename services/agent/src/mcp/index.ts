import { ProblemError } from '@watch-and-learn/contracts';
import type { FastifyInstance } from 'fastify';
import { bearerToken } from '../api/caller.ts';
import { logRequests } from '../api/request-log.ts';
import type { Services } from '../api/services.ts';
import { McpCaller } from './caller.ts';

/** Stateless, so that any replica serves any call. */
export async function mcpRoutes(app: FastifyInstance, services: Services): Promise<void> {
  logRequests(app);
  app.decorateRequest('user');
  app.addHook('onRequest', async (request) => {
    const token = bearerToken(request);
    if (!token) throw new ProblemError('unauthenticated', 'Send a token as "Authorization: Bearer TOKEN".');
    request.user = (await services.credentials.ofToken(token, request.ip)).user;
  });

  app.post('/mcp', async (request, reply) => {
    // The SDK is slow to load, and many installations never need it.
    const { serve } = await import('./server.ts');
    await serve(new McpCaller(services, reply), reply);
  });

  app.route({
    method: ['GET', 'DELETE'],
    url: '/mcp',
    handler: (_request, reply) => {
      void reply.header('allow', 'POST');
      throw new ProblemError(
        'method_not_allowed',
        'This server keeps no stream or session. Send each message by POST.',
      );
    },
  });
}
