import { z } from 'zod';
import { BatchStatus, ColumnChoices } from './batches.ts';
import { Id, ListQuery, openEnum, Timestamp } from './common.ts';
import { limits } from './limits.ts';
import { ProfileName } from './profiles.ts';
import { RunArguments } from './routines.ts';
import { RunStatus } from './runs.ts';

export const scheduleLimits = {
  perUser: 100,
  keptOccurrences: 20,
  /** Of all its arguments together. */
  argumentCharacters: 100_000,
  defaultLateMinutes: 60,
  lateMinutes: 7 * 24 * 60,
} as const;

const Cron = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .describe("Minute, hour, day of the month, month and day of the week, in its owner's time zone: `0 9 * * 1-5`.");

const Name = z.string().trim().min(1).max(100);
const Browsers = z.number().int().min(1).max(limits.batchBrowsers);
const LateMinutes = z
  .number()
  .int()
  .min(1)
  .max(scheduleLimits.lateMinutes)
  .describe('How late an occurrence may start, if the service was down or had no room for a session.');

/** Makes it a pair: this routine runs first, and the schedule's own then runs for each row of its table or list. */
const ScheduleSource = z.strictObject({
  routineId: Id,
  arguments: RunArguments.optional(),
  output: z.string().max(100).optional().describe('Needed if it returns several tables or lists.'),
});

const StoredOccurrence = z.object({
  /** Its run or batch has the same. */
  id: Id,
  dueAt: Timestamp,
  /** Someone asked for it with "run now". */
  byHand: z.boolean().optional(),
  status: openEnum(['starting', 'started', 'not_started']),
  /** Why it was not started, or has not yet. */
  reason: z
    .object({
      code: openEnum([
        'missed',
        'still_running',
        'no_room',
        'routine_gone',
        'invalid_arguments',
        'owner_disabled',
        'paused',
        'internal',
      ]),
      message: z.string(),
    })
    .optional(),
  runId: Id.optional(),
  batchId: Id.optional(),
});
export type StoredOccurrence = z.infer<typeof StoredOccurrence>;

export const Occurrence = StoredOccurrence.extend({
  outcome: z
    .union([RunStatus, BatchStatus])
    .optional()
    .describe('The status of its run or batch, until that is erased.'),
}).meta({ id: 'Occurrence', description: 'One time at which a schedule was due.' });
export type Occurrence = z.infer<typeof Occurrence>;

export const ScheduleTimes = z
  .object({
    words: z.string().describe('The expression in English.'),
    timeZone: z.string().describe("Its owner's, or UTC if they have chosen none."),
    nextTimes: z.array(Timestamp),
  })
  .meta({ id: 'ScheduleTimes', description: 'When a cron expression is due.' });
export type ScheduleTimes = z.infer<typeof ScheduleTimes>;

const ScheduleFields = z.object({
  id: Id,
  name: z.string().optional(),
  cron: Cron,
  routineId: Id,
  /** As they were written: “yesterday” is reckoned at each occurrence. */
  arguments: RunArguments,
  profile: z.string().optional(),
  source: ScheduleSource.optional(),
  columns: ColumnChoices.optional(),
  browsers: z.number().int().optional(),
  lateMinutes: LateMinutes,
  paused: z.boolean(),
  pausedBecause: openEnum(['routine_gone', 'restored']).optional(),
  timeZone: z.string(),
  createdAt: Timestamp,
  updatedAt: Timestamp,
});

export const Schedule = ScheduleFields.extend({
  ...ScheduleTimes.shape,
  routineDescription: z.string().optional().describe('Absent once the routine is deleted or no longer shared.'),
  sourceDescription: z.string().optional(),
  problem: z.string().optional().describe('Why it could not start as things stand.'),
  latest: Occurrence.optional(),
}).meta({ id: 'Schedule', description: 'A routine that runs by itself at set times.' });
export type Schedule = z.infer<typeof Schedule>;

export const StoredSchedule = ScheduleFields.extend({
  ownerId: Id,
  /** Absent while it is paused. */
  nextAt: Timestamp.optional(),
  /** When a replica must next look at it. */
  wakeAt: Timestamp.optional(),
  /** Newest first. They are in this document so that one write both records an occurrence and moves `nextAt` past it. */
  occurrences: z.array(StoredOccurrence),
  /** Occurrences that were not started, which webhooks have yet to be told of. */
  unreported: z.array(Id),
});
export type StoredSchedule = z.infer<typeof StoredSchedule>;

export const CreateScheduleRequest = z.strictObject({
  name: Name.optional(),
  cron: Cron,
  arguments: RunArguments.default({}).describe(
    'No secret ones. For a pair, the values that are the same in every row.',
  ),
  profile: ProfileName.optional(),
  source: ScheduleSource.optional(),
  columns: ColumnChoices.optional().describe('For a pair: the column that feeds each parameter.'),
  browsers: Browsers.optional().describe('For a pair: how many rows run at once.'),
  lateMinutes: LateMinutes.default(scheduleLimits.defaultLateMinutes),
  paused: z.boolean().default(false),
});
export type CreateScheduleRequest = z.infer<typeof CreateScheduleRequest>;

/** What is left out stays, and `null` clears. */
export const EditScheduleRequest = z.strictObject({
  name: Name.nullish(),
  cron: Cron.optional(),
  routineId: Id.optional(),
  arguments: RunArguments.optional(),
  profile: ProfileName.nullish(),
  source: ScheduleSource.nullish(),
  columns: ColumnChoices.nullish(),
  browsers: Browsers.nullish(),
  lateMinutes: LateMinutes.optional(),
  paused: z.boolean().optional(),
});
export type EditScheduleRequest = z.infer<typeof EditScheduleRequest>;

export const ScheduleQuery = ListQuery.extend({ routineId: Id.optional().describe('In either place of a pair.') });
export type ScheduleQuery = z.infer<typeof ScheduleQuery>;

export const PreviewScheduleRequest = z.strictObject({ cron: Cron });
