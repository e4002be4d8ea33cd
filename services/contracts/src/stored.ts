import { z } from 'zod';
import { AuditEntry } from './audit.ts';
import { StoredBatch, StoredBatchRow } from './batches.ts';
import { Id, Timestamp } from './common.ts';
import { SessionEvent } from './events.ts';
import { StoredFile } from './files.ts';
import { Demonstration } from './pod.ts';
import { StoredPreferences } from './preferences.ts';
import { StoredProfile } from './profiles.ts';
import { Routine, RoutineVersion } from './routines.ts';
import { Run, Usage, WaitingFor } from './runs.ts';
import { StoredSchedule } from './schedules.ts';
import { StoredSecret } from './secrets.ts';
import { Session } from './sessions.ts';
import { Task } from './tasks.ts';
import { StoredDelivery, StoredWebhook } from './webhooks.ts';

/** Raise it, with a migration, for any change that stored documents do not already fit. */
export const storeFormatVersion = 1;

/** Its `id` is made from the browser's UID, since the public id (`name`) can recur. */
export const StoredSession = Session.extend({
  name: Id,
  ownerId: Id,
  /** The last event of the browser process that has been copied. */
  podSeq: z.number().int(),
  /** The `uid` of its profile. */
  profileUid: Id.optional(),
  /** It is over, and its last event is written. */
  closed: z.boolean(),
  framesErasedAt: Timestamp.optional(),
  /** Of a batch's session: by parameter, the names under which its browser holds the secrets that a person gave. */
  answeredSecrets: z.record(z.string(), z.string()).optional(),
});
export type StoredSession = z.infer<typeof StoredSession>;

/** Something said to a run that it has not read yet. */
export const InboxItem = z.object({
  text: z.string().optional(),
  /** The routine or commands that the text fits. */
  task: Task.optional(),
  /** The text held a secret, which only `task` can type. */
  heldSecret: z.boolean().optional(),
  /** Present if this ended a wait. */
  waitedFor: WaitingFor.optional(),
});
export type InboxItem = z.infer<typeof InboxItem>;

export const StoredRun = Run.extend({
  ownerId: Id,
  sessionKey: Id,
  routineId: Id.optional(),
  /** The session was made for this run, and ends with it. */
  ownsSession: z.boolean(),
  epoch: z.number().int(),
  /** The first is under way. */
  tasks: z.array(Task),
  inbox: z.array(InboxItem),
  /** What its finished tasks had to say. */
  replies: z.array(z.string()),
  /** The session's last event before this run. */
  startSeq: z.number().int(),
  /** It has been told what the person did by hand up to this event. */
  handSeq: z.number().int(),
  waitingSince: Timestamp.optional(),
  /** A halt fails it, unless only a person can let it in. */
  unattended: z.boolean().optional(),
  /** The ids of its routine's steps that changed the site, or may have. */
  changingSteps: z.array(Id).optional(),
  /** It ended or began to wait then, and webhooks have yet to be told. */
  unreportedAt: Timestamp.optional(),
  /** Of an agent's run that succeeded: what it did, without detours, or why that makes no routine. */
  trail: z
    .object({
      demonstration: Demonstration.optional(),
      obstacle: z.string().optional(),
      /** Its last step, while that may yet have effects. */
      unsettledAt: Id.optional(),
    })
    .optional(),
});
export type StoredRun = z.infer<typeof StoredRun>;

const StoredEvent = z.object({ id: Id, ownerId: Id, sessionKey: Id, type: z.string(), event: SessionEvent });

export const StoredRoutine = Routine.extend({
  /** The model of its current embedding; null while it has none. */
  embeddedWith: z.string().nullable(),
  /** It was someone else's or came from a file, and its owner has not edited it since. */
  handedOver: z.boolean().optional(),
});
export type StoredRoutine = z.infer<typeof StoredRoutine>;

export const StoredRoutineVersion = RoutineVersion.extend({ id: Id, routineId: Id });
export type StoredRoutineVersion = z.infer<typeof StoredRoutineVersion>;

export const StoredToken = z.object({
  id: Id,
  ownerId: Id,
  /** Only `api` is a bearer token. A `link` signs in; the other two set a password, once. */
  kind: z.enum(['api', 'link', 'invitation', 'reset']),
  name: z.string(),
  /** SHA-256, in hex. */
  hash: z.string(),
  createdAt: Timestamp,
  expiresAt: Timestamp.optional(),
  lastUsedAt: Timestamp.optional(),
});
export type StoredToken = z.infer<typeof StoredToken>;

/** Attempts at a credential, counted until `expiresAt`. The id is a keyed hash of who tried what. */
export const StoredAttempts = z.object({ id: Id, count: z.number().int(), expiresAt: Timestamp });
export type StoredAttempts = z.infer<typeof StoredAttempts>;

/** A request that came with an `Idempotency-Key`. */
const StoredRequest = z.object({
  id: Id,
  ownerId: Id,
  fingerprint: z.string(),
  /** Encrypted, since it may hold a token. Absent while the request is being served. */
  reply: z.string().optional(),
  expiresAt: Timestamp,
});

/** One user's use of the model on one day (UTC). */
export const DailyUsage = Usage.omit({ model: true }).extend({ id: Id, ownerId: Id, day: z.iso.date() });
export type DailyUsage = z.infer<typeof DailyUsage>;

export const storedDocuments = {
  sessions: StoredSession,
  runs: StoredRun,
  events: StoredEvent,
  routines: StoredRoutine,
  versions: StoredRoutineVersion,
  secrets: StoredSecret,
  tokens: StoredToken,
  attempts: StoredAttempts,
  audit: AuditEntry,
  requests: StoredRequest,
  usage: DailyUsage,
  preferences: StoredPreferences,
  profiles: StoredProfile,
  files: StoredFile,
  batches: StoredBatch,
  batchRows: StoredBatchRow,
  schedules: StoredSchedule,
  webhooks: StoredWebhook,
  deliveries: StoredDelivery,
};
export type StoredDocuments = { [Name in keyof typeof storedDocuments]: z.infer<(typeof storedDocuments)[Name]> };
