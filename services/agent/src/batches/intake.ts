import {
  type BatchFileQuery,
  type BatchOptions,
  type CreateBatchRequest,
  ProblemError,
  type Routine,
  type StoredBatch,
  type StoredBatchRow,
  type User,
} from '@watch-and-learn/contracts';
import { v7 as uuid } from 'uuid';
import type { Services } from '../api/services.ts';
import { filesOfUser } from '../files/run-files.ts';
import { eraseBatch } from '../retention/erase.ts';
import { dateContext, settledArguments } from '../routines/replay/plan.ts';
import { refuseSecretValues } from '../runs/person-input.ts';
import type { Keyring } from '../secrets/keyring.ts';
import { readSheet, rowsFor, type RowValues } from '../sheets/index.ts';
import type { BatchRecords } from './batch-records.ts';
import { shownRoutine } from './routine-versions.ts';
import { fileIdsOf, fileIdsOfRows } from './row-files.ts';
import { rowId, type RowRecords } from './row-records.ts';
import {
  asTexts,
  chooseTable,
  type RowReading,
  rowsOfJson,
  rowsOfRun,
  rowsOfTable,
  tablesOfRoutine,
} from './row-values.ts';
import { seal, splitSecrets } from './secret-values.ts';
import { afterFirstRow, allQueued } from './transitions.ts';

/** A given `id` makes a repeat harmless. */
export interface Origin {
  id?: string;
  scheduleId?: string;
}

export type IntakeParts = Pick<
  Services,
  'store' | 'library' | 'runRecords' | 'preferences' | 'profiles' | 'secrets' | 'files'
> & {
  keyring: Keyring;
};

type Content = { values: RowValues[] } & Pick<StoredBatch, 'source' | 'sourceRunId'>;

/** Checks what a batch is to run, and stores it. */
export class Intake {
  readonly #parts: IntakeParts;
  readonly #records: BatchRecords;
  readonly #rows: RowRecords;

  constructor(parts: IntakeParts, records: BatchRecords, rows: RowRecords) {
    this.#parts = parts;
    this.#records = records;
    this.#rows = rows;
  }

  async fromRequest(user: User, routine: Routine, request: CreateBatchRequest, origin: Origin): Promise<StoredBatch> {
    const id = origin.id ?? uuid();
    const earlier = await this.#records.get(id);
    if (earlier && !earlier.locked) return earlier;
    return this.#store(user, routine, request, await this.#contentOf(id, user, routine, request), { ...origin, id });
  }

  async fromFile(user: User, routine: Routine, bytes: Buffer, query: BatchFileQuery): Promise<StoredBatch> {
    const sheet = await readSheet(bytes, { parameters: routine.parameters, ...query });
    const reading = await this.reading(user.id, query);
    const values = await rowsFor(routine, sheet, { ...query, ...reading }, reading.locale);
    return this.#store(user, routine, query, { values }, { id: uuid() });
  }

  async reading(ownerId: string, options: Pick<BatchOptions, 'columns' | 'arguments'>): Promise<RowReading> {
    const { preferences, files } = this.#parts;
    return {
      columns: options.columns,
      arguments: options.arguments,
      locale: await preferences.of(ownerId),
      ownFiles: filesOfUser(files, ownerId),
    };
  }

  /** Returns what the batch is to know of them. It can be repeated. */
  async addRows(
    { id: batchId, ownerId }: StoredBatch,
    routine: Routine,
    values: RowValues[],
  ): Promise<Partial<StoredBatch>> {
    const fileIds = await fileIdsOfRows(routine, values, filesOfUser(this.#parts.files, ownerId));
    const rows = values.map((row, index): StoredBatchRow => {
      const id = rowId(batchId, index + 1);
      const { open, secret } = splitSecrets(row.arguments, routine.parameters);
      const sealed = seal(this.#parts.keyring, id, secret);
      return {
        ...row,
        id,
        ownerId,
        batchId,
        number: index + 1,
        arguments: open,
        fileIds: fileIds[index],
        sealed,
        status: 'queued',
        outputs: {},
        tries: 0,
      };
    });
    await this.#refuseSavedSecrets(
      ownerId,
      rows.flatMap((row) => Object.values(row.arguments)),
    );
    await this.#rows.add(rows);
    const fed = [...new Set(values.flatMap((row) => Object.keys(row.arguments)))];
    return { total: rows.length, counts: allQueued(rows.length), fed };
  }

  async #refuseSavedSecrets(ownerId: string, values: string[]): Promise<void> {
    const { redact } = await this.#parts.secrets.known(ownerId);
    await refuseSecretValues(values, async (text) => redact(text));
  }

  async #contentOf(id: string, user: User, routine: Routine, request: CreateBatchRequest): Promise<Content> {
    const { library, runRecords, keyring } = this.#parts;
    const { rows, source } = request;
    const reading = await this.reading(user.id, request);
    if (rows?.length && !source) return { values: await rowsOfJson(routine, rows, reading) };
    if (rows || !source) {
      throw new ProblemError(
        'invalid_request',
        'A batch needs one of these: a CSV or Excel file as the body, some rows, or a source.',
      );
    }
    if ('runId' in source) {
      const run = await runRecords.owned(user.id, source.runId);
      if (run.status !== 'succeeded')
        throw new ProblemError('invalid_arguments', 'source.runId: that run has not succeeded.');
      return { values: await rowsOfRun(routine, run, source.output, reading), sourceRunId: run.id };
    }

    const first = await library.visible(user.id, source.routineId);
    const table = chooseTable(tablesOfRoutine(first), source.output);
    await rowsOfTable(routine, table, [], reading);
    const settled = settledArguments(first, asTexts(source.arguments), dateContext(first, reading.locale));
    await fileIdsOf(first, settled, reading.ownFiles);
    const own = splitSecrets(settled, first.parameters);
    const shared = splitSecrets(asTexts(request.arguments), routine.parameters);
    await this.#refuseSavedSecrets(
      user.id,
      [own, shared].flatMap(({ open }) => Object.values(open).flat()),
    );
    return {
      values: [],
      sourceRunId: uuid(),
      source: {
        routineId: first.id,
        output: table.name,
        columns: request.columns,
        arguments: own.open,
        shared: shared.open,
        sealedArguments: seal(keyring, id, own.secret),
        sealedShared: seal(keyring, id, shared.secret),
      },
    };
  }

  /** The batch comes first and stays locked until its rows are there, so a crash leaves nothing that cannot be found. */
  async #store(
    user: User,
    routine: Routine,
    { name, browsers = 1, profile, tryFirst }: BatchOptions,
    { values, ...content }: Content,
    origin: Origin & { id: string },
  ): Promise<StoredBatch> {
    const { profiles, store } = this.#parts;
    await profiles.checkRoom(user.id, profile);
    const batch: StoredBatch = {
      ...origin,
      ...content,
      name,
      browsers,
      profile,
      ownerId: user.id,
      routineId: routine.id,
      routine: shownRoutine(routine),
      status: 'queued',
      locked: 'filling',
      bound: tryFirst ? afterFirstRow : undefined,
      total: 0,
      counts: allQueued(0),
      sessions: [],
      fed: [],
      epoch: 0,
      turn: 0,
      streak: 0,
      pace: [],
      createdAt: new Date().toISOString(),
    };
    const isOwn = await this.#records.insert(batch);
    const filled = await this.addRows(batch, routine, values).catch(async (error: unknown) => {
      // The first failure is the one that says why.
      if (isOwn && (await this.#records.get(batch.id))?.locked)
        await eraseBatch(store, batch.id).catch(() => undefined);
      throw error;
    });
    await this.#records.update(batch.id, ({ locked, status, source }) =>
      locked === 'filling'
        ? { ...filled, locked: undefined, status: status === 'queued' && !source ? 'running' : status }
        : undefined,
    );
    return this.#records.owned(user.id, batch.id);
  }
}
