import Fastify, { type FastifyInstance } from 'fastify';
import { drain } from './drain.ts';
import { sendProblem } from './problems.ts';
import { addSafetyHeaders } from './safety-headers.ts';
import { serveWeb } from './web.ts';

/** The UI with no API, served by the same code as in the agent service. */
export async function createWebServer(folder: string, draining: AbortSignal): Promise<FastifyInstance> {
  const app = Fastify({ logger: { level: 'warn' }, frameworkErrors: sendProblem });
  app.setErrorHandler(sendProblem);
  addSafetyHeaders(app);
  drain(app, draining);
  app.addHook('onSend', (request, reply, _payload, done) => {
    // Their names hold a hash. A 404 is not kept, since during a rollout the next replica may have the file.
    if (request.url.startsWith('/_next/static/') && reply.statusCode < 400) {
      void reply.header('cache-control', 'public, max-age=31536000, immutable');
    }
    done();
  });
  app.get('/healthz', () => ({ status: 'ok' }));
  await serveWeb(app, { folder });
  return app;
}
