/** A pair's first half: the routine that is run for its table. */
import { isRunOver, ProblemError, type StoredBatch, type StoredRun } from '@watch-and-learn/contracts';
import { isPassingFault } from '../store/faults.ts';
import type { Intake } from './intake.ts';
import { rowsOfRun } from './row-values.ts';
import { unseal } from './secret-values.ts';
import type { Shift } from './shift.ts';
import { finished } from './transitions.ts';
import type { Workshop, WorkshopParts } from './workshop.ts';

type SourcedBatch = StoredBatch & Required<Pick<StoredBatch, 'source' | 'sourceRunId'>>;

export interface SourceParts extends WorkshopParts {
  workshop: Workshop;
  intake: Intake;
}

/** Nothing if the batch stops before there is room for it. */
async function startRun({ runs, users, library, keyring }: SourceParts, shift: Shift): Promise<StoredRun | undefined> {
  for (;;) {
    const { id, ownerId, status, source, sourceRunId, profile, scheduleId } = (await shift.batch()) as SourcedBatch;
    if (status !== 'queued' || shift.draining.aborted) return undefined;
    const values = { ...source.arguments, ...unseal(keyring, id, source.sealedArguments) };
    const [user, routine] = [await users.existing(ownerId), await library.visible(ownerId, source.routineId)];
    try {
      return await runs.runRoutine(user, routine, values, {
        id: sourceRunId,
        batchId: id,
        scheduleId,
        profile,
        unattended: true,
      });
    } catch (error) {
      if (!(error instanceof ProblemError) || error.code !== 'too_many_sessions') throw error;
      await shift.say(`It waits for room for a browser. ${error.message}`);
      await shift.pause();
    }
  }
}

/** Nothing if it is left waiting, for the next replica. */
async function whenOver({ workshop }: SourceParts, shift: Shift, started: StoredRun): Promise<StoredRun | undefined> {
  let run = started;
  while (!isRunOver(run)) {
    const { status } = await shift.batch();
    await shift.say(run.waitingFor && `The routine that gives its rows waits for you. ${run.message}`);
    if (run.waitingFor && shift.draining.aborted) return undefined;
    if (run.waitingFor && status === 'stopping') await workshop.giveUp(run, 'The batch stopped while this waited.');
    run = await workshop.whenChanged(run, run.waitingFor ? shift.moment() : shift.leaving);
  }
  return run;
}

async function fill(parts: SourceParts, shift: Shift): Promise<void> {
  const { workshop, intake, keyring } = parts;
  const batch = (await shift.batch()) as SourcedBatch;
  const { id, ownerId, source, sourceRunId } = batch;
  const started = (await workshop.run(sourceRunId)) ?? (await startRun(parts, shift));
  const run = started && (await whenOver(parts, shift, started));
  if (!run) return;
  if (run.status !== 'succeeded') {
    await shift.update(() => finished('failed', `The routine that gives its rows did not succeed. ${run.message}`));
    return;
  }
  const routine = await workshop.routine(batch);
  const shared = { ...source.shared, ...unseal(keyring, id, source.sealedShared) };
  const reading = await intake.reading(ownerId, { columns: source.columns, arguments: shared });
  const filled = await intake.addRows(batch, routine, await rowsOfRun(routine, run, source.output, reading));
  await shift.update(({ status }) => ({
    ...filled,
    source: undefined,
    message: undefined,
    status: status === 'queued' ? 'running' : status,
  }));
}

export async function fillFromSource(parts: SourceParts, shift: Shift): Promise<void> {
  try {
    await fill(parts, shift);
  } catch (error) {
    if (!(error instanceof ProblemError) || isPassingFault(error)) throw error;
    await shift.update(() => finished('failed', `It got no rows from its source. ${error.message}`));
  }
}
