import {
  ActionRequest,
  capturedAtHeader,
  Fence,
  MarkOutputRequest,
  PodAction,
  podProtocolVersion,
  PodSecret,
  PodText,
  PreviewOutputRequest,
  ProblemError,
  ReadRecordingRequest,
  ReadTrailRequest,
  StartRecordingRequest,
  StartTrailRequest,
  SurveyRequest,
  type ControlTakenBack,
  type PodHealth,
  type PodState,
} from '@watch-and-learn/contracts';
import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import type { ActionQueue } from '../actions/action-queue.ts';
import type { Performers } from '../actions/perform.ts';
import type { Controls } from '../controls/controls.ts';
import type { EventLog } from '../event-log.ts';
import type { Files } from '../files/index.ts';
import { addFileRoutes } from '../files/routes.ts';
import { addSetupRoutes } from '../profile/routes.ts';
import type { Setup } from '../profile/setup.ts';
import { bufferMilliseconds } from '../screen/live-screen.ts';
import { streamTo } from '../screen/viewer.ts';

export interface RouteParts extends Performers {
  actions: ActionQueue;
  controls: Controls;
  events: EventLog;
  files: Files;
  setup: Setup;
}

const Count = z.coerce.number().min(0).default(0);
const EventsQuery = z.object({ after: Count });
const ObservationQuery = z.object({ screenshot: z.stringbool().default(true) });
const FrameQuery = z.object({ ago: Count });

/** The protocol is written out in the contracts' `pod.ts`. */
export function addRoutes(app: FastifyInstance, parts: RouteParts): void {
  const { actions, controls, events, observer, screen, steps, tabs, tools } = parts;

  app.get('/healthz', (): PodHealth => ({ protocol: podProtocolVersion }));
  addSetupRoutes(app, parts.setup);
  addFileRoutes(app, parts.files);
  app.get('/state', async (): Promise<PodState> => {
    const page = await observer.page();
    return { controller: controls.controller, page, recording: steps.recording() };
  });
  app.get(
    '/events',
    { websocket: true, preValidation: async (request) => void EventsQuery.parse(request.query) },
    (socket, request) => {
      socket.once(
        'close',
        events.follow(EventsQuery.parse(request.query).after, (json) => socket.send(json)),
      );
    },
  );

  app.get('/stream', { websocket: true }, (socket) => streamTo(socket, screen));
  app.get('/frame', async (request, reply) => {
    const { ago } = FrameQuery.parse(request.query);
    if (ago === 0) await screen.catchUp();
    const frame = await screen.frameAt(Date.now() - ago);
    if (!frame) {
      const kept = `The last ${bufferMilliseconds} ms are kept, since the browser started.`;
      throw new ProblemError('not_found', `There is no frame from ${ago} ms ago. ${kept}`);
    }
    return reply.header(capturedAtHeader, new Date(frame.capturedAt).toISOString()).type('image/jpeg').send(frame.jpeg);
  });

  app.get('/vnc', { websocket: true }, (socket) => {
    // Taught steps need the frame from just before each of them.
    socket.once('close', screen.attend());
    controls.giveTo(socket);
  });
  app.delete('/control', async (): Promise<ControlTakenBack> => {
    await controls.takeBack();
    return { seq: events.seq };
  });

  app.get('/tools', () => tools.list);
  app.get('/observation', (request) => observer.observe(ObservationQuery.parse(request.query)));
  app.get('/elements', () => observer.elements());
  app.post('/actions', (request) => actions.submit(ActionRequest.parse(request.body)));
  app.post('/intents', async (request) => {
    await tabs.refresh();
    return steps.intents(PodAction.parse(request.body));
  });
  app.post('/survey', (request) => observer.survey(SurveyRequest.parse(request.body)));
  app.post('/fence', (request, reply) => {
    actions.fence(Fence.parse(request.body));
    return reply.status(204).send();
  });
  app.post('/secrets', (request, reply) => {
    steps.keepSecrets(z.array(PodSecret).parse(request.body));
    return reply.status(204).send();
  });
  app.post('/secrets/redact', async (request): Promise<PodText> => {
    const { text, lenient } = PodText.parse(request.body);
    return { text: await steps.redact(text, { lenient }) };
  });

  app.post('/recording', async (request, reply) => {
    const { maxSteps } = StartRecordingRequest.parse(request.body ?? {});
    await Promise.all([controls.inputDelivered(), screen.catchUp()]);
    await tabs.refresh();
    return reply.status(201).send(await steps.startRecording(maxSteps));
  });
  app.post('/recording/read', async (request) => {
    const read = ReadRecordingRequest.parse(request.body);
    await controls.inputDelivered();
    return steps.readRecording(read);
  });
  app.post('/recording/secrets', (request) => steps.taughtSecrets(z.array(z.string()).parse(request.body)));
  const caughtUp = (): Promise<unknown> => controls.inputDelivered().then(() => tabs.refresh());
  app.post('/recording/outputs/preview', async (request) => {
    await caughtUp();
    return steps.outputs.preview(PreviewOutputRequest.parse(request.body));
  });
  app.post('/recording/outputs', async (request) => {
    await caughtUp();
    return steps.outputs.mark(MarkOutputRequest.parse(request.body));
  });
  app.delete<{ Params: { name: string } }>('/recording/outputs/:name', async (request, reply) => {
    await steps.outputs.unmark(request.params.name);
    return reply.status(204).send();
  });
  app.delete('/recording', (_request, reply) => {
    if (steps.recording()) steps.endRecording();
    return reply.status(204).send();
  });

  app.post('/trail', async (request, reply) => {
    await tabs.refresh();
    await steps.startTrail(StartTrailRequest.parse(request.body));
    return reply.status(204).send();
  });
  app.post('/trail/read', (request) => steps.readTrail(ReadTrailRequest.parse(request.body)));
  app.delete<{ Params: { runId: string } }>('/trail/:runId', (request, reply) => {
    steps.endTrail(request.params.runId);
    return reply.status(204).send();
  });
}
