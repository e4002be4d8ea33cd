import { z } from 'zod';

/** A run's progress through the plain commands of one message. */
export const CommandTask = z.object({ kind: z.literal('command'), id: z.string(), text: z.string() });
export type CommandTask = z.infer<typeof CommandTask>;
