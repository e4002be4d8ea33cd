import { type List, ProfileName, type Session } from '@watch-and-learn/contracts';
import { z } from 'zod';
import type { McpCaller } from './caller.ts';
import { waitSeconds } from './run-tools.ts';
import { answer, defineTool, readOnly, SessionId } from './tool.ts';

function shown(session: Session, caller: McpCaller): Record<string, unknown> {
  const { id, status, detail, title, page, profile, controller, activeRunId } = session;
  const watchUrl = caller.address('/session/', id);
  return { sessionId: id, status, watchUrl, detail, title, page, profile, controller, activeRunId };
}

export const sessionTools = [
  defineTool({
    name: 'start_session',
    input: z
      .strictObject({ profile: ProfileName.optional().describe('The name under which sign-ins are kept.') })
      .describe('Start a browser of its own. Your user can watch it at the watchUrl.'),
    annotations: { destructiveHint: false },
    async call(body, caller) {
      const session = await caller.api<Session>('POST', ['sessions'], body, { wait: waitSeconds });
      return { ...answer(shown(session, caller)), isError: session.status === 'failed' };
    },
  }),
  defineTool({
    name: 'list_sessions',
    input: z.strictObject({}).describe("List your user's open browsers, newest first."),
    annotations: readOnly,
    async call(_given, caller) {
      const query = { status: 'ready', batchId: 'none' };
      const { items } = await caller.api<List<Session>>('GET', ['sessions'], undefined, query);
      return answer({ sessions: items.map((session) => shown(session, caller)) });
    },
  }),
  defineTool({
    name: 'end_session',
    input: z.strictObject({ sessionId: SessionId }).describe('Close a browser. Its history stays.'),
    async call({ sessionId }, caller) {
      await caller.refuseWhilePersonDrives(sessionId);
      await caller.api('DELETE', ['sessions', sessionId]);
      return answer({ sessionId, status: 'ended' });
    },
  }),
];
