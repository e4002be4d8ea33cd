import { z } from 'zod';
import { Id, ListQuery, openEnum, PageInfo, Timestamp } from './common.ts';
import { limits } from './limits.ts';
import { SecretKind } from './secrets.ts';
import { Action } from './steps.ts';

export const RunStatus = openEnum(['queued', 'running', 'waiting', 'succeeded', 'failed', 'stopped']);
export type RunStatus = z.infer<typeof RunStatus>;

export function isRunOver(run: { status: RunStatus }): boolean {
  return run.status === 'succeeded' || run.status === 'failed' || run.status === 'stopped';
}

export const Failure = z
  .object({
    code: openEnum([
      'target_not_found',
      'target_ambiguous',
      'target_blocked',
      'stale_reference',
      'option_not_found',
      'effect_missing',
      'check_failed',
      'navigation_failed',
      'dialog_open',
      'page_unresponsive',
      'page_crashed',
      'too_many_tabs',
      'secret_unavailable',
      'invalid_action',
      'action_failed',
      'download_not_kept',
      'cancelled',
      'browser_lost',
      'no_model',
      'model_key_rejected',
      'model_quota_spent',
      'model_allowance_spent',
      'model_unavailable',
      'model_refused',
      'model_no_answer',
      'too_many_iterations',
      'too_many_retries',
      'task_not_done',
      'not_checked',
      'nobody_answered',
      'internal',
    ]),
    message: z.string(),
  })
  .meta({ id: 'Failure', description: 'Why a run or step failed.' });
export type Failure = z.infer<typeof Failure>;

export const Risk = openEnum(['pay', 'delete', 'send']);
export type Risk = z.infer<typeof Risk>;

export const WaitingFor = z
  .object({
    /**
     * `control`: the person took the controls. `help`: the run cannot go on alone. `value`: it lacks a parameter.
     * `confirmation`: the agent is about to do what `message` says. Answer `yes` or `no`.
     */
    reason: openEnum(['control', 'help', 'value', 'confirmation']),
    message: z.string(),
    parameter: z.string().optional(),
    file: z
      .object({ multiple: z.boolean() })
      .optional()
      .describe("With `value`: the answer names one of the user's files, or several, by id or name."),
    secret: z
      .boolean()
      .optional()
      .describe('The answer is a secret: it is never shown, and stored only if the person asks.'),
    origin: z.string().optional().describe('With `secret`: the only place where the answer will be typed.'),
    saveAs: z
      .object({ name: z.string(), kind: SecretKind })
      .optional()
      .describe(
        'With `secret`: resuming with `save` keeps the answer as this saved secret. Absent for a one-time code.',
      ),
    risk: Risk.optional().describe('With `confirmation`: why it asks.'),
  })
  .meta({ id: 'WaitingFor', description: 'What a waiting run needs from a person.' });
export type WaitingFor = z.infer<typeof WaitingFor>;

export const Repairer = openEnum(['model', 'person']);
export type Repairer = z.infer<typeof Repairer>;

export const RunStep = z
  .object({
    id: Id,
    summary: z.string(),
    status: openEnum(['running', 'done', 'failed', 'skipped', 'unknown']).describe(
      '`unknown`: it was sent, and whether it happened cannot be told. Nothing retries it.',
    ),
    /** `absent`: its banner or sign-in was not there. `unchecked`: nothing shows that it was done, so the run fails. */
    skippedBecause: openEnum(['absent', 'done_by_hand', 'unchecked']).optional(),
    repairedBy: Repairer.optional().describe(
      "A routine's step that had halted, and was then done in another way than it was taught.",
    ),
    action: Action.optional().describe('What was done, with the target as it was found.'),
    tool: z.string().optional().describe('The browser tool that the model called.'),
    frameId: Id.optional(),
    error: Failure.optional(),
    expected: z
      .object({ stepId: Id, waitsFor: z.array(z.string()) })
      .optional()
      .describe("For a routine's step that failed: which it is, and in words what it should have caused."),
    after: PageInfo.extend({ frameId: Id.optional() })
      .optional()
      .describe("The browser after a step that failed, or after a routine's last."),
    startedAt: Timestamp,
    finishedAt: Timestamp.optional(),
  })
  .meta({ id: 'RunStep', description: 'One thing that a run did in the browser.' });
export type RunStep = z.infer<typeof RunStep>;

export const Usage = z.object({
  modelCalls: z.number().int(),
  inputTokens: z.number().int(),
  outputTokens: z.number().int(),
  /** The model that last answered, by its own account: providers reroute old names. */
  model: z.string().optional(),
});
export type Usage = z.infer<typeof Usage>;

export const RoutineUse = z.object({
  id: Id,
  version: z.number().int(),
  description: z.string(),
  arguments: z.record(z.string(), z.string()).describe('Without the secret ones.'),
  reused: z
    .record(z.string(), z.string())
    .describe('Taught values that stood in for parameters which the run left out.'),
  partial: z
    .boolean()
    .optional()
    .describe('Only its first steps are played, to come to one that is to be taught again.'),
});
export type RoutineUse = z.infer<typeof RoutineUse>;

export const Suggestion = z.object({ routineId: Id, description: z.string() });
export type Suggestion = z.infer<typeof Suggestion>;

export const Run = z
  .object({
    id: Id,
    sessionId: Id,
    status: RunStatus,
    via: openEnum(['routine', 'command', 'agent']).describe('The way it began.'),
    text: z.string().describe('What was asked.'),
    message: z.string().describe('The reply; empty until there is one.'),
    steps: z.array(RunStep),
    outputs: z.record(z.string(), z.unknown()),
    usage: Usage,
    routine: RoutineUse.optional(),
    batchId: Id.optional().describe('It is a row of this batch, or gives it its table.'),
    scheduleId: Id.optional(),
    newVersion: z
      .object({ routineId: Id, version: z.number().int() })
      .optional()
      .describe("The version that this run's repairs became."),
    suggestions: z
      .array(Suggestion)
      .optional()
      .describe('The nearest routines, when nothing could answer the message.'),
    savable: z.boolean().optional().describe('`POST /runs/:id/routine` can make a routine of it.'),
    waitingFor: WaitingFor.optional(),
    error: Failure.optional(),
    createdAt: Timestamp,
    finishedAt: Timestamp.optional(),
  })
  .meta({ id: 'Run', description: 'The work done for one message or one call of a routine.' });
export type Run = z.infer<typeof Run>;

export const MessageRequest = z.strictObject({
  text: z.string().max(limits.messageCharacters).regex(/\S/, 'must not be empty'),
  fileIds: z.array(Id).max(limits.attachedFiles).optional().describe('Files that the agent or a routine may upload.'),
});
export type MessageRequest = z.infer<typeof MessageRequest>;

export const ResumeRequest = z.strictObject({
  text: z.string().max(limits.messageCharacters).optional(),
  save: z.boolean().optional().describe('Keeps `text` as the saved secret that `waitingFor.saveAs` names.'),
});
export type ResumeRequest = z.infer<typeof ResumeRequest>;

export const RunQuery = ListQuery.extend({
  batchId: Id.optional().describe('Only those of this batch; with `none`, only those of no batch.'),
  sessionId: Id.optional(),
  routineId: Id.optional(),
  status: RunStatus.optional(),
});
export type RunQuery = z.infer<typeof RunQuery>;
