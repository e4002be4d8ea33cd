import { z } from 'zod';
import { Id, ListQuery, openEnum, Timestamp } from './common.ts';

/** The part before the dot is the kind of thing that the entry's `subject` is. */
export const AuditAction = openEnum([
  'user.signed_in',
  'user.sign_in_failed',
  'user.signed_out',
  'user.created',
  'user.invited',
  'user.role_changed',
  'user.disabled',
  'user.enabled',
  'user.deleted',
  'user.password_set',
  'user.reset_link_made',
  'user.routines_handed_over',
  'user.preferences_changed',
  'token.created',
  'token.revoked',
  'session.started',
  'session.control_taken',
  'session.ended',
  'run.started',
  'run.deleted',
  'batch.started',
  'batch.stopped',
  'batch.resumed',
  'batch.retried',
  'batch.deleted',
  'routine.created',
  'routine.changed',
  'routine.restored',
  'routine.shared',
  'routine.unshared',
  'routine.exported',
  'routine.deleted',
  'file.uploaded',
  'file.deleted',
  'secret.saved',
  'secret.deleted',
  'profile.saved',
  'profile.site_forgotten',
  'profile.deleted',
  'schedule.created',
  'schedule.changed',
  'schedule.run_now',
  'schedule.deleted',
  'webhook.created',
  'webhook.changed',
  'webhook.tested',
  'webhook.deleted',
]);
export type AuditAction = z.infer<typeof AuditAction>;

/** Holds ids, addresses and names. Never a secret, a message, a routine's wording or a page's text. */
export const AuditEntry = z
  .object({
    id: Id,
    at: Timestamp,
    action: AuditAction,
    actorId: Id.optional().describe('Absent if nobody was signed in.'),
    actorEmail: z.string().optional(),
    address: z.string().describe("The client's IP address."),
    subject: Id.optional().describe('The id of what was acted on.'),
    details: z.record(z.string(), z.string()).optional(),
  })
  .meta({ id: 'AuditEntry', description: 'Who did what, and when.' });
export type AuditEntry = z.infer<typeof AuditEntry>;

export const AuditQuery = ListQuery.extend({
  actorId: Id.optional(),
  action: AuditAction.optional(),
  subject: Id.optional(),
  before: Timestamp.optional(),
});
export type AuditQuery = z.infer<typeof AuditQuery>;
