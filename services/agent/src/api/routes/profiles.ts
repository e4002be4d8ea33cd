import { KeepProfileRequest, listOf, ListQuery, Profile, ProfileName, Session } from '@watch-and-learn/contracts';
import { z } from 'zod';
import { profileId } from '../../profiles/profiles.ts';
import { publicSession } from '../../sessions/session-records.ts';
import type { Api, Services } from '../services.ts';
import { IdParams, NoContent } from './schemas.ts';

const NameParams = z.object({ name: ProfileName });

export function profileRoutes(
  api: Api,
  { profiles, profileKeeping, preferences, sessionRecords, audit }: Services,
): void {
  api.get(
    '/profiles',
    { schema: { summary: 'List your profiles, by name', querystring: ListQuery, response: { 200: listOf(Profile) } } },
    ({ user, query }) => profiles.list(user.id, query),
  );

  api.get(
    '/profiles/:name',
    { schema: { summary: 'Read which sites a profile holds', params: NameParams, response: { 200: Profile } } },
    ({ user, params }) => profiles.owned(user.id, params.name),
  );

  api.delete(
    '/profiles/:name',
    { schema: { summary: 'Delete a profile', params: NameParams, response: { 204: NoContent } } },
    async (request, reply) => {
      const profile = await profiles.owned(request.user.id, request.params.name);
      await profileKeeping.remove(profile);
      // Otherwise the UI's next session would make it again.
      const { defaultProfile } = await preferences.of(profile.ownerId);
      if (defaultProfile && profileId(profile.ownerId, defaultProfile) === profile.id) {
        await preferences.change(profile.ownerId, { defaultProfile: null });
      }
      await audit.record(request, 'profile.deleted', profile.uid, { name: profile.name });
      return reply.code(204).send();
    },
  );

  api.delete(
    '/profiles/:name/sites/:site',
    {
      schema: {
        summary: "Forget one site's sign-in",
        params: NameParams.extend({ site: z.string().toLowerCase() }),
        response: { 204: NoContent },
      },
    },
    async (request, reply) => {
      const { user, params } = request;
      // Otherwise a change still on its way would bring the site back.
      await profileKeeping.catchUp(user.id, params.name);
      const profile = await profiles.owned(user.id, params.name);
      await profiles.forgetSite(profile, params.site);
      await audit.record(request, 'profile.site_forgotten', profile.uid, { name: profile.name });
      return reply.code(204).send();
    },
  );

  api.put(
    '/sessions/:id/profile',
    {
      schema: {
        summary: "Keep a running session's sign-ins in a profile from now on",
        params: IdParams,
        body: KeepProfileRequest,
        response: { 200: Session },
      },
    },
    async (request) => {
      const { user, params, body } = request;
      const session = await profileKeeping.start(await sessionRecords.owned(user.id, params.id), body.name);
      await audit.record(request, 'profile.saved', session.profileUid, { name: body.name, session: session.name });
      return publicSession(session);
    },
  );
}
