import {
  type ActionResult,
  type PodAction,
  ProblemError,
  type RunStep,
  type StoredSession,
  type ToolCall,
} from '@watch-and-learn/contracts';
import { v7 as uuid } from 'uuid';
import { summarizeCall } from '../agent/call-summary.ts';
import { filesUploadedBy } from '../files/run-files.ts';
import { summarizeStep } from '../routines/step-summary.ts';
import { logAddress } from '../sessions/session-records.ts';
import type { McpCaller } from './caller.ts';

/** The browser process orders actions by run. These belong to none, and none is ever taken over. */
const noRun = { runId: 'mcp', epoch: 0 };

/** A run that has halted may be helped. Any other is in the middle of its page. */
async function checkIsFree({ activeRunId, batchId }: StoredSession, { services }: McpCaller): Promise<void> {
  const run = activeRunId ? await services.runRecords.get(activeRunId) : undefined;
  if (run?.waitingFor?.reason === 'help') return;
  if (run?.waitingFor?.reason === 'control')
    throw new ProblemError('person_has_controls', 'A person has the controls.');
  if (batchId) throw new ProblemError('session_busy', 'This browser is running a batch. Start another session.');
  if (run && !run.finishedAt) {
    throw new ProblemError('session_busy', `The run ${run.id} is under way here. Wait with get_run, or call stop_run.`);
  }
}

/** Does one browser tool's action outside any run, and shows it in the session's chat. */
export async function takeStep(session: StoredSession, call: ToolCall, caller: McpCaller): Promise<ActionResult> {
  const { sessions, secrets, sessionFiles, files, events, store } = caller.services;
  const { ownerId } = session;
  await checkIsFree(session, caller);
  const [pod, known] = await Promise.all([sessions.pod(session), secrets.known(ownerId)]);
  sessions.markInUse(session);

  const action: PodAction = { kind: 'tool', ...call };
  const fileIds = filesUploadedBy(action);
  await Promise.all(fileIds.map((id) => files.owned(ownerId, id)));
  await sessionFiles.deliver(ownerId, fileIds, pod);

  const [id, startedAt] = [uuid(), new Date().toISOString()];
  const result = known.conceal(
    await pod.act({ ...noRun, id, action }).catch((error: unknown) => {
      if (!(error instanceof ProblemError) || error.code !== 'browser_unreachable') throw error;
      throw new ProblemError(error.code, `${error.message} It is not known whether the action happened.`);
    }),
  );
  for (const file of result.downloads ?? []) await sessionFiles.copy(session, { type: 'download', file }, pod);

  const { frame, failure } = result;
  if (frame) await store.frames.put({ id, ownerId, parentId: session.id, jpeg: Buffer.from(frame, 'base64') });
  const step: RunStep = {
    id,
    summary: result.action
      ? summarizeStep(result.action)
      : await pod.redact(known.redact(summarizeCall(call, { snapshot: '' }))),
    status: failure ? 'failed' : 'done',
    action: result.action,
    tool: call.name,
    frameId: frame && id,
    error: failure,
    startedAt,
    finishedAt: new Date().toISOString(),
  };
  await events.append(logAddress(session), { type: 'client.step', step });
  return result;
}
