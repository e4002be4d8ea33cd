import { z } from 'zod';
import { RoutineUse } from './runs.ts';

/** A run's progress through a routine. */
export const RoutineTask = z.object({ kind: z.literal('routine'), id: z.string(), use: RoutineUse });
export type RoutineTask = z.infer<typeof RoutineTask>;
