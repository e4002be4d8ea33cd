import swagger from '@fastify/swagger';
import websocket from '@fastify/websocket';
import { closeCodes, limits } from '@watch-and-learn/contracts';
import Fastify, { type FastifyBaseLogger, type FastifyInstance } from 'fastify';
import {
  jsonSchemaTransform,
  jsonSchemaTransformObject,
  serializerCompiler,
  validatorCompiler,
} from 'fastify-type-provider-zod';
import { identifyCaller } from './caller.ts';
import { sendProblem } from './problems.ts';
import { recordingRoutes } from './routes/recordings.ts';
import { routineRoutes } from './routes/routines.ts';
import { runRoutes } from './routes/runs.ts';
import { sessionRoutes } from './routes/sessions.ts';
import { signInRoutes } from './routes/sign-in.ts';
import { socketRoutes } from './routes/sockets.ts';
import { userRoutes } from './routes/users.ts';
import type { Api, Services } from './services.ts';
import { serveWeb, type WebSource } from './web.ts';

const routeGroups = [signInRoutes, userRoutes, sessionRoutes, socketRoutes, runRoutes, recordingRoutes, routineRoutes];

export async function createServer(
  services: Services,
  web: WebSource,
  log: FastifyBaseLogger,
): Promise<FastifyInstance> {
  const app = Fastify({
    loggerInstance: log,
    bodyLimit: limits.requestBytes,
    forceCloseConnections: true,
    routerOptions: { maxParamLength: 1000 },
    frameworkErrors: sendProblem,
  });
  app.setValidatorCompiler(validatorCompiler);
  app.setSerializerCompiler(serializerCompiler);
  app.setErrorHandler(sendProblem);
  app.addHook('onRequest', async (_request, reply) => {
    // No other site may frame the UI: a click on it drives a signed-in browser.
    void reply.headers({
      'x-content-type-options': 'nosniff',
      'x-frame-options': 'DENY',
      'referrer-policy': 'same-origin',
    });
  });

  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Watch and Learn', version: '1', description: 'Every error is a `Problem` (RFC 9457).' },
      servers: [{ url: '/api/v1' }],
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: [{ token: [] }],
    },
    transform: (route) =>
      route.url.startsWith('/api/') ? jsonSchemaTransform(route) : { ...route, schema: { hide: true } },
    transformObject: jsonSchemaTransformObject,
  });
  await app.register(websocket, {
    options: { maxPayload: limits.requestBytes },
    async preClose() {
      for (const client of app.websocketServer.clients) client.close(closeCodes.serviceRestarting);
      app.websocketServer.close();
    },
  });

  app.get('/healthz', () => ({ status: 'ok' }));
  app.get('/readyz', async (_request, reply) =>
    services.store.ping().then(
      () => ({ status: 'ok' }),
      () => reply.code(503).send({ status: 'The store does not answer.' }),
    ),
  );
  await app.register(async (api) => registerApi(api.withTypeProvider(), services), { prefix: '/api/v1' });
  await serveWeb(app, web);
  return app;
}

function registerApi(api: Api, services: Services): void {
  api.decorateRequest('user');
  api.addHook('onRequest', async (request, reply) => {
    void reply.header('cache-control', 'no-store');
    if (!request.routeOptions.config.public) request.user = await identifyCaller(services, request, reply);
  });

  // Many clients name JSON as the content type whether or not they send a body.
  const parseJson = api.getDefaultJsonParser('error', 'error');
  api.removeAllContentTypeParsers();
  api.addContentTypeParser<string>('application/json', { parseAs: 'string' }, (request, text, done) =>
    text === '' ? done(null) : void parseJson(request, text, done),
  );
  api.addHook('preValidation', async (request) => void (request.body ??= {}));

  for (const register of routeGroups) register(api, services);
  api.get('/openapi.json', { config: { public: true }, schema: { summary: 'This document', security: [] } }, () =>
    api.swagger(),
  );
}
