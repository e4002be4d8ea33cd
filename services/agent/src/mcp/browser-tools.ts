import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import {
  browserTools,
  type Observation,
  ProblemError,
  readingTools,
  type StoredSession,
  type ToolCall,
} from '@watch-and-learn/contracts';
import { z } from 'zod';
import { describeResult, returnsPageText } from '../agent/browser-tools.ts';
import { pageText } from '../agent/request.ts';
import type { McpCaller } from './caller.ts';
import { takeStep } from './take-step.ts';
import { defineTool, type McpTool, readOnly, SessionId } from './tool.ts';

const schemas: Record<string, z.ZodObject> = {
  ...browserTools,
  browser_snapshot: browserTools.browser_snapshot.describe(
    'Read the page as an accessibility snapshot with references, or with a target, that part of it. Each action returns one too.',
  ),
};

/** Allowed whoever is driving, as watching is. */
async function observe(session: StoredSession, caller: McpCaller, screenshot: boolean): Promise<Observation> {
  const { sessions, secrets } = caller.services;
  const [pod, known] = await Promise.all([sessions.pod(session), secrets.known(caller.user.id)]);
  sessions.markInUse(session);
  return known.readFrom(pod, () => pod.observe(caller.signal, { screenshot }));
}

function told(texts: (string | undefined)[], isError = false): CallToolResult {
  return { isError, content: [{ type: 'text', text: texts.filter(Boolean).join('\n\n') }] };
}

async function useBrowser(sessionId: string, call: ToolCall, caller: McpCaller): Promise<CallToolResult> {
  const session = await caller.session(sessionId);
  const readPage = (): Promise<string> => observe(session, caller, false).then(pageText);
  if (call.name === 'browser_snapshot' && Object.keys(call.arguments).length === 0) {
    return told([await readPage()]);
  }
  const { status, text, quoted } = describeResult(call, await takeStep(session, call, caller));
  if (returnsPageText(call) && status === 'done') return told([quoted ?? text]);
  // The action is done, and must not look as if it had failed.
  const page = await readPage().catch((error: Error) => `[${error.message}]`);
  return told([text, quoted, `The page now:\n${page}`], status !== 'done');
}

export const pageTools: McpTool[] = [
  ...Object.entries(schemas).map(([name, schema]) =>
    defineTool({
      name,
      input: schema.extend({ sessionId: SessionId }).describe(schema.description ?? ''),
      annotations: readingTools.has(name) ? readOnly : undefined,
      call: ({ sessionId, ...given }, caller) => useBrowser(String(sessionId), { name, arguments: given }, caller),
    }),
  ),
  defineTool({
    name: 'browser_take_screenshot',
    input: z.strictObject({ sessionId: SessionId }).describe('See the screen. Grey boxes cover secret fields.'),
    annotations: readOnly,
    async call({ sessionId }, caller) {
      const { screenshot, failure } = await observe(await caller.session(sessionId), caller, true);
      if (!screenshot)
        throw new ProblemError('page_unresponsive', failure?.message ?? 'The page cannot be masked now.');
      return { content: [{ type: 'image', mimeType: 'image/jpeg', data: screenshot }] };
    },
  }),
];
