import { z } from 'zod';
import { AgentTask } from './agent-task.ts';
import { CommandTask } from './commands.ts';
import { RoutineTask } from './routine-task.ts';

/** What a run still has to do, saved after each step so that any replica can go on with it. */
export const Task = z.discriminatedUnion('kind', [RoutineTask, CommandTask, AgentTask]);
export type Task = z.infer<typeof Task>;
