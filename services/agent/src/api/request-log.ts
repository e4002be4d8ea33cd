import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { FastifyInstance } from 'fastify';

const requestIdHeader = 'x-request-id';
const idNames: Record<string, string> = { sessions: 'sessionId', runs: 'runId', routines: 'routineId' };

/** A proxy's own id is kept, so that its log and ours can be joined. */
export function requestIdOf({ headers }: IncomingMessage): string {
  const given = headers[requestIdHeader];
  return typeof given === 'string' && /^[\w-]{1,100}$/.test(given) ? given : randomUUID();
}

/** One line for each request to the API, and its ids on whatever else it logs. */
export function logRequests(api: FastifyInstance): void {
  api.addHook('onRequest', async (request, reply) => {
    void reply.header(requestIdHeader, request.id);
    const idName = idNames[/\/(\w+)\/:id\b/.exec(request.routeOptions.url ?? '')?.[1] ?? ''];
    if (idName) request.log = request.log.child({ [idName]: (request.params as { id: string }).id });
  });
  api.addHook('onResponse', async (request, reply) => {
    const { method, routeOptions, user } = request as Partial<typeof request>;
    const milliseconds = Math.round(reply.elapsedTime);
    const line = { method, route: routeOptions?.url, status: reply.statusCode, milliseconds, userId: user?.id };
    request.log.info(line, 'Answered a request.');
  });
}
