import { PodSetup, ProfileChangesRequest, profileLimits } from '@watch-and-learn/contracts';
import type { FastifyInstance } from 'fastify';
import type { Setup } from './setup.ts';

/** The protocol is written out in the contracts' `pod-setup.ts`. */
export function addSetupRoutes(app: FastifyInstance, setup: Setup): void {
  app.post('/setup', { bodyLimit: 2 * profileLimits.bytes }, async (request, reply) => {
    await setup.apply(PodSetup.parse(request.body));
    return reply.status(204).send();
  });
  app.post('/profile/keep', async (_request, reply) => {
    await setup.keepProfile();
    return reply.status(204).send();
  });
  app.post('/profile/changes', (request) => setup.profileChanges(ProfileChangesRequest.parse(request.body)));
}
