import type { Batch, BatchRow } from '@watch-and-learn/contracts';
import { exitCodes } from '../command.ts';
import { plainLine } from '../plain-text.ts';
import { describeCounts } from './progress.ts';

const shownRows = 10;

/** `isTrial`: this command asked for one row only, so a pause after it is what was wanted. */
export function exitCodeOf({ status, counts, pausedBecause }: Batch, isTrial: boolean): number {
  if (status === 'succeeded') return 0;
  if (status !== 'paused' || counts.failed + counts.unknown > 0) return exitCodes.failed;
  return isTrial && pausedBecause === 'tried' ? 0 : exitCodes.waiting;
}

export function placeOf({ number, line }: BatchRow): string {
  return line === undefined ? `Row ${number}` : `Row ${number} (line ${line})`;
}

function nextSteps({ id, status, counts }: Batch): string[] {
  const steps = [
    (status === 'paused' || status === 'stopped') && `To go on: watch-and-learn batch resume ${id}`,
    counts.failed > 0 && `To run the failed rows again: watch-and-learn batch retry ${id}`,
    counts.unknown > 0 &&
      `Unknown rows may have changed the site. Look there first, then: watch-and-learn batch retry ${id} --row NUMBER`,
  ];
  return steps.filter((step) => step !== false);
}

export function describeOutcome(batch: Batch, rows: BatchRow[], resultsFile: string | undefined): string {
  const troubled = rows.filter(({ status }) => status === 'failed' || status === 'unknown');
  return [
    plainLine(`Batch ${batch.status}: ${describeCounts(batch)}. ${batch.message ?? ''}`).trimEnd(),
    ...troubled
      .slice(0, shownRows)
      .map((row) => `  ${placeOf(row)} ${row.status}: ${plainLine(row.error?.message ?? '')}`),
    ...(troubled.length > shownRows ? [`  And ${troubled.length - shownRows} more.`] : []),
    ...(resultsFile ? [`Results: ${resultsFile}`] : []),
    ...nextSteps(batch),
  ].join('\n');
}
