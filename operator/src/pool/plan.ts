import type { Pod } from '../cluster/api.ts';
import { endpointOf, type Problem, problemOf, stoppedAnswering, unreadySince } from '../pods/health.ts';
import { templateHashOf } from '../pods/labels.ts';
import { backoff, timeOf } from '../time.ts';

/** A busy node can miss a few probes. */
const silenceMilliseconds = 30_000;
const forgiveMilliseconds = 600_000;

export interface ObservedPool {
  pods: Pod[];
  templateHash: string;
  wanted: number;
  /** The scheduler would as soon give the next free room to a warm pod as to that session's. */
  sessionWaitsForRoom: boolean;
  setback?: Setback;
  startSeconds: number;
  now: number;
}

export type PoolAction =
  { type: 'create' } | { type: 'delete'; pod: Pod; problem?: Problem } | { type: 'wait'; until?: number };

/** Keeps a pool whose pods fail, or are refused, from trying again at once. */
export interface Setback {
  count: number;
  until: number;
}

export function nextSetback(last: Setback | undefined, problem: Problem, now: number): Setback {
  // Pods that were made together fail together.
  if (last && now < last.until) return last;
  const count = last && now < last.until + forgiveMilliseconds ? last.count + 1 : 1;
  return { count, until: now + backoff(count, 1000, problem.final ? 300_000 : 30_000) };
}

/** Ready ones, then those that have had longest to start. */
function bestFirst(pods: Pod[]): Pod[] {
  return pods
    .map((pod) => ({ pod, unready: Number(!endpointOf(pod)), made: timeOf(pod.metadata.creationTimestamp) }))
    .sort((a, b) => a.unready - b.unready || a.made - b.made)
    .map(({ pod }) => pod);
}

/** A pod that is still starting is ahead of a new one, and may hold the last of a quota. */
export function podToClaim(pods: Pod[], templateHash: string): Pod | undefined {
  return bestFirst(
    pods.filter(
      (pod) => templateHashOf(pod) === templateHash && !problemOf(pod, false)?.final && !stoppedAnswering(pod),
    ),
  )[0];
}

function givenUpAt(pod: Pod, startSeconds: number): number {
  // A new pod would only go to the back of the scheduler's queue.
  if (endpointOf(pod) || !pod.spec?.nodeName) return Infinity;
  return unreadySince(pod) + (stoppedAnswering(pod) ? silenceMilliseconds : startSeconds * 1000);
}

export function planPool(observed: ObservedPool): PoolAction {
  const { pods, setback, startSeconds, now } = observed;
  for (const pod of pods) {
    if (templateHashOf(pod) !== observed.templateHash) return { type: 'delete', pod };
    const problem = problemOf(pod, false);
    if (problem?.final || now >= givenUpAt(pod, startSeconds)) {
      const silent: Problem = { reason: 'BrowserFailedToStart', message: 'The browser does not answer.', final: true };
      return { type: 'delete', pod, problem: problem ?? silent };
    }
  }

  const wanted = observed.sessionWaitsForRoom ? 0 : observed.wanted;
  const spare = pods.length > wanted ? bestFirst(pods).at(-1) : undefined;
  if (spare) return { type: 'delete', pod: spare };

  const createAt = pods.length < wanted ? (setback?.until ?? now) : Infinity;
  if (now >= createAt) return { type: 'create' };
  return { type: 'wait', until: Math.min(createAt, ...pods.map((pod) => givenUpAt(pod, startSeconds))) };
}
