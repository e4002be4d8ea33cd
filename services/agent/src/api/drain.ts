import { setMaxListeners } from 'node:events';
import type { FastifyInstance } from 'fastify';

/** Lets requests under way finish when the server closes, and has waiting ones answer at once. */
export function drain(app: FastifyInstance, draining: AbortSignal): void {
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  app.decorate('closing', closing.signal);
  app.addHook('preClose', async () => closing.abort());
  // A proxy that kept the connection could send on it just as it closes.
  app.addHook('onSend', (_request, reply, _payload, done) => {
    if (draining.aborted) void reply.header('connection', 'close');
    done();
  });
}
