import { z } from 'zod';

/** A run's conversation with the model. */
export const AgentTask = z.object({ kind: z.literal('agent'), id: z.string(), goal: z.string() });
export type AgentTask = z.infer<typeof AgentTask>;
