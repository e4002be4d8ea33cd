import { z } from 'zod';
import { Id } from './common.ts';
import { RoutineTask } from './routine-task.ts';
import { Risk } from './runs.ts';

export const ToolCall = z.object({
  /** The provider's own, if it gave one. */
  id: z.string().optional(),
  name: z.string(),
  arguments: z.record(z.string(), z.unknown()),
});
export type ToolCall = z.infer<typeof ToolCall>;

export const ModelReply = z.object({
  text: z.string(),
  calls: z.array(ToolCall),
  /** The reply as JSON in the provider's own form. It is signed, so it goes back unchanged, and only to `model`. */
  native: z.object({ model: z.string(), json: z.string() }).optional(),
});
export type ModelReply = z.infer<typeof ModelReply>;

/** Text for the model: `text` is ours, and `quoted` may come from a page. */
const Remark = z.object({ text: z.string(), quoted: z.string().optional() });

/** Told to the model between its replies. With `from: 'person'`, `text` is their own message. */
export const Notice = Remark.extend({ from: z.enum(['person', 'system']) });
export type Notice = z.infer<typeof Notice>;

export const CallResult = Remark.extend({ status: z.enum(['done', 'failed', 'skipped']) });
export type CallResult = z.infer<typeof CallResult>;

export const AgentCall = ToolCall.extend({
  /** The step as people see it. */
  summary: z.string(),
  /** Absent until the call has been made or skipped. */
  result: CallResult.optional(),
});
export type AgentCall = z.infer<typeof AgentCall>;

/** One reply of the model, with what it had just been told and what came of its calls. */
export const AgentTurn = ModelReply.extend({ notices: z.array(Notice), calls: z.array(AgentCall) });
export type AgentTurn = z.infer<typeof AgentTurn>;

/** A run's conversation with the model. Pictures and the page's snapshot are fetched anew for each request. */
export const AgentTask = z.object({
  kind: z.literal('agent'),
  id: z.string(),
  goal: z.string(),
  /** The similar routines, each with its name as a tool. Absent until they have been sought. */
  similar: z.array(z.object({ routineId: Id, tool: z.string() })).optional(),
  /** The oldest are dropped when they outgrow a request. */
  turns: z.array(AgentTurn),
  /** What the model has yet to be told. */
  notices: z.array(Notice),
  iterations: z.number().int(),
  /** The messages of the calls that have failed since an action last worked. */
  failures: z.array(z.string()),
  /** The model's last reply ended the task in a way that was not accepted, and it has been told so. */
  challenged: z.boolean(),
  /** The routine that the first unanswered call is running. */
  routine: RoutineTask.optional(),
  /** Routines that may have written in this run, and so are not called again. Without `values`: with any. */
  spentRoutines: z.array(z.object({ id: Id, values: z.string().optional() })).optional(),
  /** About the next action. `checked`: the person agreed, and the page still showed the same. */
  confirmation: z
    .object({
      stage: z.enum(['asked', 'agreed', 'checked']),
      risk: Risk,
      fingerprint: z.string(),
      handles: z.array(z.string()).optional(),
    })
    .optional(),
  /** The person agreed to `routine` as a whole, for this. */
  agreedRoutineRisk: Risk.optional(),
  /** Secrets that the person gave when asked, each with the name under which the browser process holds it. */
  givenSecrets: z
    .array(z.object({ name: z.string(), origin: z.string(), heldAs: z.string(), forCall: z.string() }))
    .optional(),
});
export type AgentTask = z.infer<typeof AgentTask>;
