import { z } from 'zod';
import { Id, Timestamp } from './common.ts';
import { Controller, SessionStatus } from './sessions.ts';

/** What an administrator sees of someone's session: no title, page or picture. */
export const LiveSession = z
  .object({
    id: Id,
    ownerId: Id,
    ownerEmail: z.string(),
    status: SessionStatus,
    controller: Controller,
    running: z.boolean(),
    createdAt: Timestamp,
  })
  .meta({ id: 'LiveSession', description: 'What an administrator sees of a session: no title, page or picture.' });
export type LiveSession = z.infer<typeof LiveSession>;

const Counts = z.object({ modelCalls: z.number(), inputTokens: z.number(), outputTokens: z.number() });

export const UserUsage = Counts.extend({
  userId: Id,
  email: z.string(),
  days: z.array(Counts.extend({ day: z.iso.date() })),
}).meta({ id: 'UserUsage', description: 'One user’s use of the model, in all and by day (UTC).' });
export type UserUsage = z.infer<typeof UserUsage>;

export const UsageQuery = z.object({
  days: z.coerce.number().int().min(1).max(366).default(30).describe('How many days, ending with today.'),
});
export type UsageQuery = z.infer<typeof UsageQuery>;
