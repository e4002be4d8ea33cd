import { z } from 'zod';
import { Id, ListQuery, openEnum, Timestamp } from './common.ts';
import { limits } from './limits.ts';
import { ProfileName } from './profiles.ts';
import { RunArguments } from './routines.ts';
import { Failure, WaitingFor } from './runs.ts';

/** `unknown`: it may have changed the site, and whether it did cannot be told. It runs again only if asked by name. */
export const RowStatus = openEnum(['queued', 'running', 'waiting', 'succeeded', 'failed', 'unknown']);
export type RowStatus = z.infer<typeof RowStatus>;

export const BatchRow = z
  .object({
    number: z.number().int().describe('From 1.'),
    line: z.number().int().optional().describe('Its line in the file, as a spreadsheet numbers them.'),
    arguments: z.record(z.string(), z.string()).describe('Without the secret ones.'),
    extra: z.record(z.string(), z.string()).optional().describe('The cells of its other columns, by header.'),
    status: RowStatus,
    outputs: z.record(z.string(), z.unknown()),
    runId: Id.optional().describe('Of its latest try.'),
    sessionId: Id.optional(),
    tries: z.number().int(),
    error: Failure.optional(),
    waitingFor: WaitingFor.optional(),
    startedAt: Timestamp.optional(),
    finishedAt: Timestamp.optional(),
  })
  .meta({ id: 'BatchRow', description: 'One row of a batch, and how its latest try went.' });
export type BatchRow = z.infer<typeof BatchRow>;

/**
 * `queued`: it waits for its source's table. `stopping`: the rows under way are being finished. `paused` and `stopped`
 * can be resumed. `failed`: no row is left, and not all succeeded; or its source failed.
 */
export const BatchStatus = openEnum(['queued', 'running', 'stopping', 'paused', 'stopped', 'succeeded', 'failed']);
export type BatchStatus = z.infer<typeof BatchStatus>;

/** Nothing more happens until someone asks. */
export function isBatchAtRest({ status }: { status: BatchStatus }): boolean {
  return status !== 'queued' && status !== 'running' && status !== 'stopping';
}

/** The header that feeds each parameter. One that is left out takes the column with its name or label. */
export const ColumnChoices = z.record(z.string(), z.string());
export type ColumnChoices = z.infer<typeof ColumnChoices>;

/** A table or list output: of a run that has succeeded, or of a routine to run first. */
export const BatchSource = z.union([
  z.strictObject({ runId: Id, output: z.string().optional() }),
  z.strictObject({ routineId: Id, arguments: RunArguments.optional(), output: z.string().optional() }),
]);
export type BatchSource = z.infer<typeof BatchSource>;

export const Batch = z
  .object({
    id: Id,
    status: BatchStatus,
    pausedBecause: openEnum(['tried', 'failures', 'restored', 'needs_person']).optional(),
    message: z.string().optional().describe('Why it is paused, has failed or cannot get on, for people.'),
    routine: z.object({ id: Id, version: z.number().int(), description: z.string() }),
    name: z.string().optional().describe("What it was made from, such as the file's name."),
    sourceRunId: Id.optional(),
    scheduleId: Id.optional(),
    browsers: z.number().int(),
    profile: z.string().optional(),
    total: z.number().int(),
    counts: z.record(RowStatus, z.number().int()),
    secondsLeft: z.number().optional().describe('By the pace of the latest rows.'),
    sessions: z
      .array(z.object({ id: Id, row: z.number().int().optional() }))
      .describe('The sessions that work on it now, each with its row.'),
    createdAt: Timestamp,
    finishedAt: Timestamp.optional(),
  })
  .meta({ id: 'Batch', description: 'A routine run once for each row of a table.' });
export type Batch = z.infer<typeof Batch>;

export const BatchWithRows = Batch.extend({ rows: z.array(BatchRow) }).meta({
  id: 'BatchWithRows',
  description: 'A batch with its rows.',
});
export type BatchWithRows = z.infer<typeof BatchWithRows>;

const Browsers = z.number().int().min(1).max(limits.batchBrowsers).describe('How many rows run at once.');

export const BatchOptions = z.strictObject({
  name: z.string().max(300).optional(),
  browsers: Browsers.optional(),
  profile: ProfileName.optional(),
  tryFirst: z.boolean().optional().describe('Pauses after the first row.'),
  columns: ColumnChoices.optional(),
  arguments: RunArguments.optional().describe('Values that are the same in every row.'),
});
export type BatchOptions = z.infer<typeof BatchOptions>;

/** The JSON body. With a file as the body, the options are in the query. */
export const CreateBatchRequest = BatchOptions.extend({
  rows: z.array(RunArguments).max(limits.batchRows).optional(),
  source: BatchSource.optional(),
});
export type CreateBatchRequest = z.infer<typeof CreateBatchRequest>;

export const ResumeBatchRequest = z.strictObject({ browsers: Browsers.optional() });
export type ResumeBatchRequest = z.infer<typeof ResumeBatchRequest>;

export const RetryRowsRequest = z.strictObject({
  rows: z
    .array(z.number().int().min(1))
    .max(limits.batchRows)
    .optional()
    .describe('Row numbers, which may be `unknown` rows. By default, every `failed` one.'),
});
export type RetryRowsRequest = z.infer<typeof RetryRowsRequest>;

export const BatchQuery = ListQuery.extend({ routineId: Id.optional() });
export type BatchQuery = z.infer<typeof BatchQuery>;

export const RowQuery = ListQuery.extend({ status: RowStatus.optional() });
export type RowQuery = z.infer<typeof RowQuery>;

const Values = z.record(z.string(), z.union([z.string(), z.array(z.string())]));

/** Why a batch comes to rest with rows left. */
export const BatchRest = Batch.pick({ pausedBecause: true, message: true }).extend({
  status: z.enum(['paused', 'stopped']),
});
export type BatchRest = z.infer<typeof BatchRest>;

/** Its rows are the truth about progress. `counts` follows them, with those under way as `queued`; `sessions` is empty. */
export const StoredBatch = Batch.extend({
  ownerId: Id,
  routineId: Id,
  /** Raised by each replica that takes it up. */
  epoch: z.number().int(),
  /** Raised by each Resume and Retry. */
  turn: z.number().int(),
  /** Its rows are being stored or erased, so it cannot run. */
  locked: z.enum(['filling', 'erasing']).optional(),
  /** The parameters that its rows give values for. */
  fed: z.array(z.string()),
  /** While it is `stopping`: what it will be. */
  coming: BatchRest.optional(),
  /** It rests after this row. */
  bound: z.object({ row: z.number().int(), rest: BatchRest }).optional(),
  /** Rows in a row that have not succeeded. */
  streak: z.number().int(),
  /** The milliseconds that its latest rows took. */
  pace: z.array(z.number()),
  /** Until its source has given it rows. `shared` are the values for all rows. The secret ones are sealed. */
  source: z
    .object({
      routineId: Id,
      arguments: Values,
      output: z.string(),
      columns: ColumnChoices.optional(),
      shared: Values,
      sealedArguments: z.string().optional(),
      sealedShared: z.string().optional(),
    })
    .optional(),
  restedAt: Timestamp.optional(),
  /** It came to rest then, and webhooks have yet to be told. */
  unreportedAt: Timestamp.optional(),
});
export type StoredBatch = z.infer<typeof StoredBatch>;

/** Its id sorts by batch, then by number. */
export const StoredBatchRow = BatchRow.extend({
  id: Id,
  ownerId: Id,
  batchId: Id,
  sessionKey: Id.optional(),
  /** The files that its arguments named when it was made. A Retry seeks them by name again. */
  fileIds: Values.optional(),
  /** Its secret values, encrypted, until it has succeeded. */
  sealed: z.string().optional(),
});
export type StoredBatchRow = z.infer<typeof StoredBatchRow>;
