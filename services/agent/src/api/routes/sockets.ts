import { closeCodes, isSessionOver, keepAlive, ProblemError, type StoredSession } from '@watch-and-learn/contracts';
import type { FastifyRequest, FastifySchema } from 'fastify';
import type { WebSocket } from 'ws';
import { z } from 'zod';
import type { Api, Services } from '../services.ts';
import { sendEvents } from '../sockets/events.ts';
import { closedSignal } from '../sockets/closed-signal.ts';
import { relayStream, relayVnc } from '../sockets/relays.ts';
import { IdParams } from './schemas.ts';

type Serve = (socket: WebSocket, session: StoredSession, request: FastifyRequest) => Promise<void>;

const EventsQuery = z.object({ after: z.coerce.number().int().min(0).default(0) });

export function socketRoutes(api: Api, services: Services): void {
  const sessionOf = ({ user, params }: FastifyRequest): Promise<StoredSession> =>
    services.sessionRecords.owned(user.id, IdParams.parse(params).id);

  function socketRoute(name: string, schema: FastifySchema, serve: Serve): void {
    api.route({
      method: 'GET',
      url: `/sessions/:id/${name}`,
      schema: { ...schema, params: IdParams },
      // Before the upgrade, so that another user's session is a plain 404.
      preHandler: async (request) => void (await sessionOf(request)),
      handler: () => {
        throw new ProblemError('invalid_request', 'This route is a WebSocket.');
      },
      wsHandler: async (socket, request) => {
        keepAlive(socket);
        try {
          const session = await sessionOf(request);
          services.sessions.keepInUse(session, closedSignal(socket));
          await serve(socket, session, request);
        } catch (error) {
          const over = error instanceof ProblemError && error.code === 'session_over';
          if (!(error instanceof ProblemError)) request.log.error({ err: error }, 'A socket failed.');
          socket.close(over ? closeCodes.sessionEnded : closeCodes.browserUnreachable);
        }
      },
    });
  }

  socketRoute(
    'events',
    { summary: 'WebSocket: numbered JSON events', querystring: EventsQuery },
    (socket, session, { query }) => sendEvents(services, socket, session.id, EventsQuery.parse(query).after),
  );
  socketRoute('stream', { summary: 'WebSocket: one JPEG of the screen per binary message' }, (socket, session) =>
    relayStream(services, socket, session),
  );
  socketRoute(
    'vnc',
    { summary: 'WebSocket: RFB 3.8. Opening it takes the controls' },
    async (socket, session, request) => {
      if (!isSessionOver(session)) await services.audit.record(request, 'session.control_taken', session.name);
      await relayVnc(services, socket, session);
    },
  );
}
