import { z } from 'zod';
import { FileRef } from './files.ts';
import { OutputValue } from './outputs.ts';
import { Parameter } from './routines.ts';
import { Failure, Repairer, RoutineUse } from './runs.ts';
import { Step } from './steps.ts';

/** What a person's dates are read by. Days are ISO dates in their time zone, and `order` is that of their language. */
export const DateContext = z.object({
  today: z.string(),
  taughtOn: z.string(),
  order: z.enum(['dmy', 'mdy']).optional(),
});
export type DateContext = z.infer<typeof DateContext>;

/** What takes a step's place, with taught values and slots as in a routine. `before` are moves that reveal its target. */
export const Amendment = z.object({ step: Step, before: z.array(Step) });
export type Amendment = z.infer<typeof Amendment>;

/** Why a step is held up. */
export const Halt = z.object({
  /** `page`: it has changed. `data`: it lacks the row or option. `fault`: it hangs or has crashed. */
  cause: z.enum(['page', 'data', 'sign-in', 'captcha', 'fault', 'other']),
  failure: Failure,
  /** The browser's clock at the halt. */
  since: z.number(),
  /** The step acted, and this was the site's answer. */
  acted: z.boolean().optional(),
  /** The next step's target was there already, so seeing it later proves nothing. */
  nextWasThere: z.boolean().optional(),
  modelAsked: z.boolean().optional(),
  /** All that the person has done since, in order, but for signing in. */
  handSteps: z.array(Step),
});
export type Halt = z.infer<typeof Halt>;

/** The model's work on the halted step. */
export const ModelRepair = z.object({
  calls: z.number().int(),
  /** Those made so far. */
  moves: z.array(Step),
  /** What came of its answers, for its next request. */
  notes: z.array(z.string()),
  /** Saved before it is played, so that a replica which takes over plays the same. */
  next: z.object({ kind: z.enum(['move', 'choice']), step: Step }).optional(),
});
export type ModelRepair = z.infer<typeof ModelRepair>;

/** A run's progress through a routine. */
export const RoutineTask = z.object({
  kind: z.literal('routine'),
  id: z.string(),
  use: RoutineUse,
  /** Copies, so that editing or deleting the routine does not disturb the run. */
  parameters: z.array(Parameter),
  steps: z.array(Step),
  /** For each secret parameter given so far, the name under which the browser process holds its value. */
  secretNames: z.record(z.string(), z.string()),
  /** What its steps have read so far, by name. */
  read: z.record(z.string(), OutputValue).optional(),
  /** The runner's files that each file parameter stands for, once they have been found. */
  files: z.record(z.string(), z.array(FileRef)).optional(),
  /** What its steps have downloaded so far. `inList`: the step is played for each item of a list. */
  downloads: z
    .array(z.object({ position: z.number().int(), output: z.string(), inList: z.boolean(), file: FileRef }))
    .optional(),
  dates: DateContext.optional(),
  position: z.number().int(),
  /** How often the step at `position` has been tried and left the page alone. */
  attempt: z.number().int(),
  /** Its first step clears away what the run before left in the browser. */
  afresh: z.boolean().optional(),
  /** Whether the browser has performed any step. */
  started: z.boolean(),
  /** Steps to leave out: the person did them, said to skip them, or went past them; or they are not needed. */
  leftOut: z.array(
    z.object({
      position: z.number().int(),
      why: z.enum(['done', 'replaced', 'passed', 'absent']),
      /** They did it in another way than it was taught. */
      repaired: z.boolean().optional(),
      amendment: Amendment.optional(),
    }),
  ),
  /** What the person has done since the browser's last step, and that matched no step. */
  handSteps: z.array(Step),
  /** The person answered “done” at the halted step, which counts if its target is still not there. */
  saidDone: z.boolean().optional(),
  halt: Halt.optional(),
  /** The run has waited, and has yet to look at what happened meanwhile. */
  resumed: z.boolean().optional(),
  repair: ModelRepair.optional(),
  /** Model calls for all its repairs. */
  repairCalls: z.number().int().optional(),
  /** `kept`: `steps` has the repair, which becomes a new version if the run succeeds. */
  repairs: z.array(z.object({ stepId: z.string(), by: Repairer, kept: z.boolean() })).optional(),
  /** The step at `position` belongs to a banner or sign-in, which has been seen to be there. */
  needed: z.boolean().optional(),
  /** The position of a step that writes and may have been done. It is played only on the person's word. */
  inDoubt: z.number().int().optional(),
  /** The address after the last step. */
  pageUrl: z.string().optional(),
  /** The address after the last step that wrote, if it is safe to open again. */
  urlAfterWrite: z.string().optional(),
  /** To be opened before the step at `position`. */
  reopen: z.string().optional(),
  /** How often the run has gone back to an earlier step. */
  laps: z.number().int().optional(),
  /** The person's answer was to give up. */
  calledOff: z.boolean().optional(),
});
export type RoutineTask = z.infer<typeof RoutineTask>;
