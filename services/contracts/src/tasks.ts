import { z } from 'zod';
import { AgentTask } from './agent-task.ts';
import { CommandTask } from './commands.ts';
import { RoutineTask } from './routine-task.ts';

/** A message that fits routines in several ways: the person is asked which they meant. */
export const ChoiceTask = z.object({ kind: z.literal('choice'), question: z.string(), options: z.array(RoutineTask) });
export type ChoiceTask = z.infer<typeof ChoiceTask>;

/** Stands before a halted task that the person has sent other work ahead of, and asks before going back to it. */
const HoldTask = z.object({ kind: z.literal('hold') });

/** What a run still has to do, saved after each step so that any replica can go on with it. */
export const Task = z.discriminatedUnion('kind', [RoutineTask, CommandTask, AgentTask, ChoiceTask, HoldTask]);
export type Task = z.infer<typeof Task>;
