import { type Batch, type BatchRow, isBatchAtRest } from '@watch-and-learn/contracts';
import { type Api, path } from '../api/api.ts';
import { afterStart, CommandError } from '../command.ts';
import { plainLine } from '../plain-text.ts';
import { output } from '../terminal/output.ts';
import { Screen } from '../terminal/screen.ts';
import { describeOutcome, exitCodeOf, placeOf } from './outcome.ts';
import { describeCounts, describeProgress, progressBar } from './progress.ts';
import { type ResultsPlace, saveResults } from './results.ts';

const pollSeconds = 1;
/** An upgrade of the service fits in this. */
const outageSeconds = 600;

export interface FollowOptions {
  results?: ResultsPlace;
  try?: boolean;
}

/** Shows progress, and says each other thing once. */
export async function untilAtRest(api: Api, first: Batch, signal: AbortSignal): Promise<Batch> {
  const screen = new Screen(process.stderr);
  const route = path`/batches/${first.id}`;
  const onOutage = (): void =>
    screen.print(`The service does not answer. Waiting up to ${outageSeconds / 60} minutes for it…`);
  const patience = { signal, outageSeconds, onOutage };
  let said = new Set<string>();
  let counts = '';

  async function notices(batch: Batch): Promise<string[]> {
    const waiting =
      batch.counts.waiting > 0 ? await api.list<BatchRow>(`${route}/rows`, { status: 'waiting' }, patience) : [];
    return [
      ...(batch.status === 'stopping' ? ['Finishing the rows under way…'] : []),
      ...(batch.message ? [batch.message] : []),
      ...waiting.map(
        (row) =>
          `${placeOf(row)} waits: ${row.waitingFor?.message ?? ''} Answer at ${api.page('session', row.sessionId ?? '')}`,
      ),
    ];
  }

  try {
    let batch = first;
    while (!isBatchAtRest(batch)) {
      const current = new Set(await notices(batch));
      for (const notice of current.difference(said)) screen.print(plainLine(notice));
      said = current;
      if (screen.showsProgress) screen.showProgress(progressBar(batch));
      else if (counts !== describeCounts(batch)) screen.print(describeProgress(batch));
      counts = describeCounts(batch);
      batch = await api.call<Batch>('GET', route, { query: { wait: pollSeconds, rows: 'none' }, ...patience });
    }
    return batch;
  } finally {
    screen.clearProgress();
  }
}

/** This command only watches: the batch is the service's, and outlives it. */
function withoutWatcher(error: unknown, { id }: Batch, signal: AbortSignal): unknown {
  const fate = [
    'The batch is not affected: the service goes on with any rows that are left.',
    `  To follow it and get its results: watch-and-learn batch follow ${id}`,
    `  To stop it: watch-and-learn batch stop ${id}`,
  ];
  const cause = signal.aborted ? new CommandError('Interrupted.', 'interrupted') : error;
  return afterStart(cause, fate.join('\n'), { batchId: id });
}

/** Returns the exit code. */
export async function followBatch(
  api: Api,
  first: Batch,
  options: FollowOptions,
  signal: AbortSignal,
): Promise<number> {
  output.note(`Batch ${first.id}: ${plainLine(first.routine.description)}\nWatch at ${api.page('batch', first.id)}`);
  try {
    const batch = await untilAtRest(api, first, signal);
    const rows = await api.list<BatchRow>(path`/batches/${batch.id}/rows`, {}, { signal, outageSeconds });
    const resultsFile = await saveResults(api, batch, rows, options.results, signal);
    output.result({ ...batch, rows, resultsFile }, describeOutcome(batch, rows, resultsFile));
    return exitCodeOf(batch, options.try ?? false);
  } catch (error) {
    throw withoutWatcher(error, first, signal);
  }
}
