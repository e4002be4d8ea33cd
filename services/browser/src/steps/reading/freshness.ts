/** Whether what a page shows is the answer to the latest step, and not what stood there before. */
import type { Clues } from '@watch-and-learn/contracts';
import type { Age } from '../../page/reading/changes.ts';

const longestDelay = 4000;
/** A value must stand this long, since a page may write it in several goes. */
const steadyFor = 200;

/** `before` is the step before the read, when it was taught. */
export function taughtTiming(
  { openedAt, changedAt }: Age,
  before?: { since: number; time: number },
): Pick<Clues, 'renewed' | 'delay'> {
  const renewed = before !== undefined && (changedAt ?? openedAt) >= before.since;
  const cameLate = changedAt !== undefined && (renewed || before === undefined);
  return {
    renewed: renewed || undefined,
    delay: cameLate
      ? Math.round(Math.max(0, Math.min(changedAt - Math.max(openedAt, before?.time ?? 0), longestDelay)))
      : undefined,
  };
}

export interface Moment {
  now: number;
  /** When the last step that did something began, and ended. */
  actedAt: number;
  doneAt: number;
  /** Since when the same text has been found. */
  seenAt: number;
  /** How long the network has been quiet. */
  rest: number;
  /** A request is taking long, which may be this value's or a channel held open. */
  slowRequest: boolean;
}

/** `early`: it will do if nothing else comes. */
export function ripeness(
  age: Age,
  { renewed, delay }: Pick<Clues, 'renewed' | 'delay'>,
  moment: Moment,
): 'ripe' | 'early' | 'stale' | 'loading' {
  const { now, actedAt, doneAt, seenAt, rest, slowRequest } = moment;
  const { openedAt, changedAt, busy } = age;
  if (busy) return 'loading';
  if (renewed && (changedAt ?? openedAt) < actedAt) return 'stale';
  if (Math.min(rest, now - seenAt) < steadyFor) return 'early';
  if (delay === undefined) return 'ripe';
  const isDue = now >= Math.max(openedAt, doneAt) + delay * 1.25;
  return isDue && changedAt !== undefined && !slowRequest ? 'ripe' : 'early';
}
