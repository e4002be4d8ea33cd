import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { ProblemError, type Run } from '@watch-and-learn/contracts';
import { z } from 'zod';
import type { McpCaller } from './caller.ts';
import { answer, defineTool, readOnly, SessionId } from './tool.ts';

/** Clients give up after a minute. */
export const waitSeconds = 45;

const RunId = z.string().min(1);

export const RunReport = z.object({
  runId: z.string(),
  sessionId: z.string(),
  status: z.string().describe('Only `succeeded` means that it was done.'),
  message: z.string(),
  outputs: z.record(z.string(), z.unknown()),
  watchUrl: z.string(),
  next: z.string().optional().describe('What to do now.'),
});

function nextMove({ status, waitingFor }: Run): string | undefined {
  if (status === 'succeeded') return undefined;
  if (status === 'queued' || status === 'running') return 'It is still under way. Call get_run; do not start it again.';
  if (!waitingFor) return 'Some of its steps may have been done. Look at the site before you repeat it.';
  if (waitingFor.secret) return 'It needs a secret. Have your user enter that at the watchUrl, then call get_run.';
  switch (waitingFor.reason) {
    case 'control':
      return 'Your user paused it, and can resume it at the watchUrl. Call get_run later.';
    case 'confirmation':
      return 'Ask your user, and pass their yes or no to resume_run.';
    case 'value':
      return 'Give the value to resume_run.';
    case 'help':
      return 'It has halted. Put the page right with the browser_ tools and call resume_run, have your user help at the watchUrl, or call stop_run.';
  }
}

function report(run: Run, caller: McpCaller): CallToolResult {
  const { id: runId, sessionId, status, message, outputs } = run;
  const watchUrl = caller.address('/session/', sessionId);
  const told = { runId, sessionId, status, message, outputs, watchUrl, next: nextMove(run) };
  // A client that reads only this flag must not take a halt for a success.
  return { ...answer(told), isError: !['succeeded', 'queued', 'running'].includes(status) };
}

export async function reportWhenSettled({ id }: Pick<Run, 'id'>, caller: McpCaller): Promise<CallToolResult> {
  return report(await caller.api<Run>('GET', ['runs', id], undefined, { wait: waitSeconds }), caller);
}

/** A secret's value would have passed through the client's model. */
async function checkMayAnswer(sessionId: string, runId: string | undefined, caller: McpCaller): Promise<void> {
  await caller.refuseWhilePersonDrives(sessionId);
  if (runId && (await caller.services.runRecords.get(runId))?.waitingFor?.secret) {
    throw new ProblemError('forbidden', 'The run waits for a secret, which only your user can enter, in the UI.');
  }
}

export const runTools = [
  defineTool({
    name: 'send_message',
    input: z
      .strictObject({ sessionId: SessionId, text: z.string() })
      .describe(
        "Say in a session's chat what to do, as your user would. A routine, a plain command or Watch and Learn's own agent does it.",
      ),
    output: RunReport,
    async call({ sessionId, text }, caller) {
      await checkMayAnswer(sessionId, (await caller.session(sessionId)).activeRunId, caller);
      return reportWhenSettled(await caller.api<Run>('POST', ['sessions', sessionId, 'messages'], { text }), caller);
    },
  }),
  defineTool({
    name: 'get_run',
    input: z
      .strictObject({ runId: RunId })
      .describe(`Read a run, waiting up to ${waitSeconds} seconds while it is under way.`),
    output: RunReport,
    annotations: readOnly,
    call: ({ runId }, caller) => reportWhenSettled({ id: runId }, caller),
  }),
  defineTool({
    name: 'resume_run',
    input: z
      .strictObject({ runId: RunId, text: z.string().optional().describe('The answer, if it asked for one.') })
      .describe('Let a waiting run go on.'),
    output: RunReport,
    async call({ runId, text }, caller) {
      const { sessionId } = await caller.services.runRecords.owned(caller.user.id, runId);
      await checkMayAnswer(sessionId, runId, caller);
      return reportWhenSettled(await caller.api<Run>('POST', ['runs', runId, 'resume'], { text }), caller);
    },
  }),
  defineTool({
    name: 'stop_run',
    input: z.strictObject({ runId: RunId }).describe('Stop a run. What it has done is not undone.'),
    output: RunReport,
    async call({ runId }, caller) {
      return { ...report(await caller.api<Run>('POST', ['runs', runId, 'stop']), caller), isError: false };
    },
  }),
];
