import { z } from 'zod';
import { Parameter } from './routines.ts';
import { RoutineUse } from './runs.ts';
import { Step } from './steps.ts';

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
  position: z.number().int(),
  /** How often the step at `position` has been tried and left the page alone. */
  attempt: z.number().int(),
  /** Whether the browser has performed any step. */
  started: z.boolean(),
  /** Steps to leave out: the person did them, said to skip them, or went past them. */
  leftOut: z.array(z.object({ position: z.number().int(), why: z.enum(['done', 'replaced', 'passed']) })),
  /** What the person has done since the browser's last step, and that matched no step. */
  handSteps: z.array(Step),
  /** The person answered “done” at the halted step, which counts if its target is still not there. */
  saidDone: z.boolean().optional(),
  /** The person's answer was to give up. */
  calledOff: z.boolean().optional(),
});
export type RoutineTask = z.infer<typeof RoutineTask>;
