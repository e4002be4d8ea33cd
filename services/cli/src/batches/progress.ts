import type { Batch } from '@watch-and-learn/contracts';

const barWidth = 24;
const otherStatuses = ['failed', 'unknown', 'waiting'] as const;

type Progress = Pick<Batch, 'counts' | 'total' | 'secondsLeft'>;

function finishedRows({ counts }: Progress): number {
  return counts.succeeded + counts.failed + counts.unknown;
}

function duration(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function describeCounts(batch: Progress): string {
  const others = otherStatuses.flatMap((status) =>
    batch.counts[status] > 0 ? `${batch.counts[status]} ${status}` : [],
  );
  return [`${finishedRows(batch)}/${batch.total} rows`, ...others].join(', ');
}

export function describeProgress(batch: Progress): string {
  return describeCounts(batch) + (batch.secondsLeft ? `, about ${duration(batch.secondsLeft)} left` : '');
}

export function progressBar(batch: Progress): string {
  const filled = Math.min(barWidth, Math.floor((barWidth * finishedRows(batch)) / (batch.total || 1)));
  return `[${'█'.repeat(filled)}${'░'.repeat(barWidth - filled)}] ${describeProgress(batch)}`;
}
