import { isUtf8 } from 'node:buffer';
import websocket from '@fastify/websocket';
import { closeCodes, ProblemError } from '@watch-and-learn/contracts';
import Fastify, { type FastifyBaseLogger, type FastifyInstance, LogController } from 'fastify';
import { serializerCompiler, validatorCompiler } from 'fastify-type-provider-zod';
import { mcpRoutes } from '../mcp/index.ts';
import { requireSignIn } from './caller.ts';
import { drain } from './drain.ts';
import { describeRoutes } from './openapi.ts';
import { checkSocketAndMcpOrigins } from './origin.ts';
import { sendProblem } from './problems.ts';
import { administrationRoutes } from './routes/administration.ts';
import { fileRoutes } from './routes/files.ts';
import { batchFileRoutes } from './routes/batch-files.ts';
import { batchRoutes } from './routes/batches.ts';
import { passwordRoutes } from './routes/passwords.ts';
import { providerSignInRoutes } from './routes/provider-sign-in.ts';
import { preferenceRoutes } from './routes/preferences.ts';
import { logRequests, requestIdOf } from './request-log.ts';
import { profileRoutes } from './routes/profiles.ts';
import { recordingRoutes } from './routes/recordings.ts';
import { routineEditRoutes } from './routes/routine-edits.ts';
import { routineFileRoutes } from './routes/routine-files.ts';
import { routineRoutes } from './routes/routines.ts';
import { runRoutes } from './routes/runs.ts';
import { scheduleRoutes } from './routes/schedules.ts';
import { secretRoutes } from './routes/secrets.ts';
import { sessionRoutes } from './routes/sessions.ts';
import { signInRoutes } from './routes/sign-in.ts';
import { socketRoutes } from './routes/sockets.ts';
import { tokenRoutes } from './routes/tokens.ts';
import { userRoutes } from './routes/users.ts';
import { webhookRoutes } from './routes/webhooks.ts';
import { addSafetyHeaders } from './safety-headers.ts';
import type { Api, Services } from './services.ts';
import { serveWeb, type WebSource } from './web.ts';

const routeGroups = [
  signInRoutes,
  providerSignInRoutes,
  passwordRoutes,
  tokenRoutes,
  userRoutes,
  administrationRoutes,
  preferenceRoutes,
  profileRoutes,
  sessionRoutes,
  socketRoutes,
  runRoutes,
  batchRoutes,
  batchFileRoutes,
  recordingRoutes,
  routineRoutes,
  routineFileRoutes,
  routineEditRoutes,
  scheduleRoutes,
  webhookRoutes,
  secretRoutes,
  fileRoutes,
];

export async function createServer(
  services: Services,
  web: WebSource,
  draining: AbortSignal,
  log: FastifyBaseLogger,
): Promise<FastifyInstance> {
  const app = Fastify({
    loggerInstance: log,
    bodyLimit: services.settings.WL_MAX_UPLOAD_BYTES,
    logController: new LogController({ disableRequestLogging: true, requestIdLogLabel: 'requestId' }),
    genReqId: requestIdOf,
    trustProxy: (_address, hop) => hop < services.settings.WL_TRUST_PROXY,
    forceCloseConnections: 'idle',
    return503OnClosing: false,
    routerOptions: { maxParamLength: 1000 },
    frameworkErrors: sendProblem,
  });
  app.setValidatorCompiler(validatorCompiler);
  app.setSerializerCompiler(serializerCompiler);
  app.setErrorHandler(sendProblem);
  addSafetyHeaders(app);

  drain(app, draining);

  await describeRoutes(app);
  await app.register(websocket, {
    options: { maxPayload: services.settings.WL_MAX_SOCKET_FRAME_BYTES },
    async preClose() {
      for (const client of app.websocketServer.clients) client.close(closeCodes.serviceRestarting);
      app.websocketServer.close();
    },
  });
  checkSocketAndMcpOrigins(app, services.publicUrl);

  app.get('/healthz', () => ({ status: 'ok' }));
  app.get('/readyz', async (_request, reply) => {
    if (draining.aborted) return reply.code(503).send({ status: 'This replica is stopping.' });
    return services.store.ping().then(
      () => ({ status: 'ok' }),
      () => reply.code(503).send({ status: 'The store does not answer.' }),
    );
  });
  await app.register(async (api) => registerApi(api.withTypeProvider(), services), { prefix: '/api/v1' });
  await app.register((mcp) => mcpRoutes(mcp, services));
  await serveWeb(app, web);
  return app;
}

function registerApi(api: Api, services: Services): void {
  logRequests(api);
  requireSignIn(api, services);

  // Many clients name JSON as the content type whether or not they send a body.
  const parseJson = api.getDefaultJsonParser('error', 'error');
  api.removeAllContentTypeParsers();
  api.addContentTypeParser<Buffer>('application/json', { parseAs: 'buffer' }, (request, bytes, done) => {
    if (bytes.length === 0) done(null);
    else if (isUtf8(bytes)) void parseJson(request, bytes.toString(), done);
    else done(new ProblemError('invalid_request', 'The JSON is not UTF-8 text. Save it as UTF-8.'));
  });
  api.addHook('preValidation', async (request) => void (request.body ??= {}));

  for (const register of routeGroups) register(api, services);
  api.get('/openapi.json', { config: { public: true }, schema: { summary: 'This document', security: [] } }, () =>
    api.swagger(),
  );
}
