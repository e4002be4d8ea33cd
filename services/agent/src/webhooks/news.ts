/**
 * What webhooks are told of. The write that changes a run or batch also marks it as unreported, and the mark goes only
 * once its deliveries are stored, so a crash between the two loses nothing.
 */
import {
  Batch,
  isBatchAtRest,
  isRunOver,
  type Occurrence,
  Run,
  type StoredBatch,
  type StoredRun,
  type StoredSchedule,
  type WebhookEvent,
  webhookLimits,
} from '@watch-and-learn/contracts';

function runNews(run: StoredRun): 'run.waiting' | 'run.finished' | undefined {
  if (run.status === 'waiting') return 'run.waiting';
  // A batch speaks for its rows.
  return isRunOver(run) && !run.batchId ? 'run.finished' : undefined;
}

export function markRun(before: StoredRun, after: StoredRun): StoredRun {
  if (before.status === after.status && before.waitingSince === after.waitingSince) return after;
  return { ...after, unreportedAt: runNews(after) && new Date().toISOString() };
}

export function markBatch(before: StoredBatch, after: StoredBatch): StoredBatch {
  if (before.status === after.status) return after;
  return { ...after, unreportedAt: isBatchAtRest(after) ? new Date().toISOString() : undefined };
}

function link(publicUrl: string | undefined, page: string): string | undefined {
  return publicUrl && new URL(page, publicUrl).href;
}

export function runEvent(run: StoredRun, timestamp: string, publicUrl?: string): WebhookEvent {
  const { steps, ...shown } = Run.parse(run);
  const isLarge = JSON.stringify(run.outputs).length > webhookLimits.outputCharacters;
  const isWaiting = run.status === 'waiting';
  const page = isWaiting ? `/session/?id=${encodeURIComponent(run.sessionId)}` : `/run/?id=${run.id}`;
  return {
    type: isWaiting ? 'run.waiting' : 'run.finished',
    timestamp,
    data: { ...shown, ...(isLarge && { outputs: {}, outputsLeftOut: true }), url: link(publicUrl, page) },
  };
}

export function batchEvent(batch: StoredBatch, timestamp: string, publicUrl?: string): WebhookEvent {
  return {
    type: 'batch.at_rest',
    timestamp,
    data: { ...Batch.parse(batch), url: link(publicUrl, `/batch/?id=${batch.id}`) },
  };
}

export function scheduleEvent(schedule: StoredSchedule, occurrence: Occurrence, publicUrl?: string): WebhookEvent {
  const { id, name, routineId, paused } = schedule;
  return {
    type: 'schedule.not_started',
    timestamp: occurrence.dueAt,
    data: { id, name, routineId, paused, occurrence, url: link(publicUrl, '/schedules/') },
  };
}
