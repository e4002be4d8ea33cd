import {
  AuditEntry,
  AuditQuery,
  listOf,
  ListQuery,
  LiveSession,
  ProblemError,
  UsageQuery,
  UserUsage,
} from '@watch-and-learn/contracts';
import { pageOf } from '../../list-pages.ts';
import type { Api, Services } from '../services.ts';
import { IdParams, NoContent } from './schemas.ts';

const config = { administrators: true };
const dayMilliseconds = 24 * 3600_000;

function totalOf(days: UserUsage['days']): Pick<UserUsage, 'modelCalls' | 'inputTokens' | 'outputTokens'> {
  const sum = (field: 'modelCalls' | 'inputTokens' | 'outputTokens'): number =>
    days.reduce((total, day) => total + day[field], 0);
  return { modelCalls: sum('modelCalls'), inputTokens: sum('inputTokens'), outputTokens: sum('outputTokens') };
}

export function administrationRoutes(api: Api, { users, sessions, sessionRecords, usage, audit }: Services): void {
  api.get(
    '/admin/sessions',
    {
      config,
      schema: {
        summary: "Everyone's live sessions, newest first (administrators)",
        querystring: ListQuery,
        response: { 200: listOf(LiveSession) },
      },
    },
    async ({ query }) => {
      const live = (await sessionRecords.live()).toReversed();
      const { items, next } = pageOf(live, query);
      const owners = await users.byId(items.map(({ ownerId }) => ownerId));
      const listed = items.map((session) => ({
        ...session,
        id: session.name,
        ownerEmail: owners.get(session.ownerId)?.email ?? '',
        running: session.activeRunId !== undefined,
      }));
      return { items: listed, next };
    },
  );

  api.delete(
    '/admin/sessions/:id',
    {
      config,
      schema: { summary: "End anyone's live session (administrators)", params: IdParams, response: { 204: NoContent } },
    },
    async (request, reply) => {
      const { id } = request.params;
      const session = (await sessionRecords.live()).find(({ name }) => name === id);
      if (!session) throw new ProblemError('not_found', `There is no live session ${id}.`);
      await sessions.end(session);
      await audit.record(request, 'session.ended', id, { ownerId: session.ownerId });
      return reply.code(204).send();
    },
  );

  api.get(
    '/admin/usage',
    {
      config,
      schema: {
        summary: 'Model use per user, the most first (administrators)',
        querystring: UsageQuery,
        response: { 200: listOf(UserUsage) },
      },
    },
    async ({ query }) => {
      const since = new Date(Date.now() - (query.days - 1) * dayMilliseconds).toISOString().slice(0, 10);
      const byOwner = Map.groupBy(await usage.list({ since }), ({ ownerId }) => ownerId);
      const items = [...(await users.byId([...byOwner.keys()])).values()].map(({ id, email }) => {
        const days = byOwner.get(id) ?? [];
        return { userId: id, email, ...totalOf(days), days };
      });
      items.sort((one, other) => other.inputTokens + other.outputTokens - one.inputTokens - one.outputTokens);
      return { items, next: null };
    },
  );

  api.get(
    '/admin/audit',
    {
      config,
      schema: {
        summary: 'The audit log, newest first (administrators)',
        querystring: AuditQuery,
        response: { 200: listOf(AuditEntry) },
      },
    },
    ({ query }) => audit.list(query),
  );
}
