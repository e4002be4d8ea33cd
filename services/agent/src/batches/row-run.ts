/** One claimed row, from the start of its run to its verdict. */
import {
  type Failure,
  isRunOver,
  ProblemError,
  type StoredBatchRow,
  type StoredRun,
  type StoredSession,
} from '@watch-and-learn/contracts';
import { isPassingFault } from '../store/faults.ts';
import { type ClaimedRow, queuedAgain, type RowRecords } from './row-records.ts';
import type { Shift } from './shift.ts';
import { afterRow, windingDown } from './transitions.ts';
import { spoilsBrowser, type Verdict, verdictOn } from './verdict.ts';
import type { Workshop } from './workshop.ts';

const patienceMinutes = { withControls: 60, otherwise: 15 };
/** Later rows that succeed look like these, and their pictures would fill the disk. */
const rowsWithPictures = 20;

export interface RowParts {
  shift: Shift;
  rows: RowRecords;
  workshop: Workshop;
}

export interface RowEnd {
  /** Why its browser could not run it. */
  setback?: string;
  spoiltBrowser?: boolean;
  /** Its browser may now hold a sign-in or a secret that only a person can give. */
  waited?: boolean;
}

const erased: Failure = { code: 'browser_lost', message: 'Its run has been erased.' };

/** Nothing if the fault was the browser's and not the row's. */
function failureOf(error: unknown): Failure | undefined {
  const { message } = error as Error;
  if (!(error instanceof ProblemError)) return { code: 'internal', message };
  if (['session_over', 'session_busy', 'session_not_ready', 'browser_unreachable'].includes(error.code))
    return undefined;
  return { code: error.code === 'encryption_key_missing' ? 'secret_unavailable' : 'invalid_action', message };
}

async function settle(
  { shift, rows }: RowParts,
  row: ClaimedRow,
  { status, error }: Verdict,
  fields: Partial<StoredBatchRow>,
  milliseconds?: number,
): Promise<void> {
  if (status === 'queued') return void (await rows.change(row, { ...queuedAgain, ...fields }));
  const finishedAt = new Date().toISOString();
  const used = status === 'succeeded' && { sealed: undefined };
  if (!(await rows.change(row, { status, error, waitingFor: undefined, finishedAt, ...used, ...fields }))) return;
  await shift.update((batch) => afterRow(batch, { status, message: error?.message, milliseconds }));
}

/** Returns the run, or settles the row without one. */
async function start(parts: RowParts, row: ClaimedRow, session: StoredSession): Promise<StoredRun | RowEnd> {
  const { shift, workshop } = parts;
  const batch = await shift.batch();
  try {
    return await workshop.startRun(batch, row);
  } catch (error) {
    if (isPassingFault(error)) throw error;
    shift.leaving.throwIfAborted();
    // Another replica may be about to start it. Only once its session is over is it certain that none will.
    await workshop.endSession(session);
    const run = await workshop.run(row.runId);
    if (run) return run;
    const failure = failureOf(error);
    const noRun = { runId: undefined, sessionId: undefined };
    if (failure) await settle(parts, row, { status: 'failed', error: failure }, noRun, 0);
    else await settle(parts, row, { status: 'queued' }, { ...noRun, tries: row.tries - 1 });
    return { setback: failure ? undefined : (error as Error).message };
  }
}

/** False if the wait is left to the next replica. */
async function mindWait({ shift, workshop }: RowParts, row: ClaimedRow, run: StoredRun): Promise<boolean> {
  const minutes = patienceMinutes[run.waitingFor?.reason === 'control' ? 'withControls' : 'otherwise'];
  if (Date.now() - Date.parse(run.waitingSince ?? run.createdAt) > minutes * 60_000) {
    const message = `Row ${row.number} waited ${minutes} minutes for a person. ${run.message}`;
    await shift.update((batch) => windingDown(batch, { status: 'paused', pausedBecause: 'needs_person', message }));
  }
  const isStopping = (await shift.batch()).status === 'stopping';
  if (!isStopping && shift.draining.aborted && workshop.handsOver) return false;
  if (isStopping || shift.draining.aborted) await workshop.giveUp(run, 'The batch stopped while this waited.');
  return true;
}

/** Until the run is over, or is left to the next replica. */
async function follow(
  parts: RowParts,
  row: ClaimedRow,
  session: StoredSession,
  started: StoredRun,
): Promise<{ run: StoredRun; waited: boolean }> {
  const { shift, rows, workshop } = parts;
  let [run, waited, shown] = [started, false, row.waitingFor?.message];
  while (!isRunOver(run)) {
    shift.leaving.throwIfAborted();
    workshop.markInUse(session);
    const { waitingFor } = run;
    if (waitingFor?.message !== shown)
      await rows.change(row, { status: waitingFor ? 'waiting' : 'running', waitingFor });
    shown = waitingFor?.message;
    waited ||= waitingFor !== undefined;
    if (waitingFor && !(await mindWait(parts, row, run))) break;
    run = await workshop.whenChanged(run, waitingFor ? shift.moment() : shift.leaving);
  }
  return { run, waited };
}

/** `inherited`: another replica claimed it, or this one before a restart. */
export async function carryOut(parts: RowParts, row: ClaimedRow, inherited: boolean): Promise<RowEnd> {
  const { workshop } = parts;
  const session = await workshop.session(row.sessionKey);
  if (!session) {
    await settle(parts, row, { status: 'unknown', error: erased }, {});
    return {};
  }
  const started = (await workshop.run(row.runId)) ?? (await start(parts, row, session));
  if (!('id' in started)) return started;
  const { run, waited } = await follow(parts, row, session, started);
  if (!isRunOver(run)) return {};

  const verdict = verdictOn(run, run.status !== 'succeeded' && (await workshop.mayBeChangedByHand(run)));
  if (verdict.status === 'succeeded' && row.number > rowsWithPictures) await workshop.dropPictures(run);
  const spoiltBrowser = spoilsBrowser(run);
  const isCutOff = inherited && spoiltBrowser;
  const milliseconds = isCutOff ? undefined : Date.now() - Date.parse(row.startedAt ?? run.createdAt);
  await settle(parts, row, verdict, verdict.status === 'queued' ? {} : { outputs: run.outputs }, milliseconds);
  const setback = verdict.status === 'queued' && spoiltBrowser && !inherited ? run.message : undefined;
  return { waited, spoiltBrowser, setback };
}
