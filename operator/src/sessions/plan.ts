import { isDeepStrictEqual } from 'node:util';
import type { V1Pod } from '@kubernetes/client-node';
import type { BrowserSession, BrowserSessionStatus, OperatorSettings } from '@watch-and-learn/contracts';
import type { Pod, Reference } from '../cluster/api.ts';
import { endpointOf, type Problem } from '../pods/health.ts';
import { sessionPod, type Template } from '../pods/template.ts';
import { podToClaim } from '../pool/plan.ts';
import { timeOf } from '../time.ts';
import { type Judgement, judgePod, judgeStart, nextLimit } from './judge.ts';
import { isOver, statusOf } from './status.ts';

/** For a pod that exists but is not in the cache, and so may never cause an event. */
const unwatchedPodMilliseconds = 10_000;

type PodRecord = NonNullable<BrowserSessionStatus['pod']>;
export type Acquisition = { type: 'claim'; pod: Pod } | { type: 'create'; pod: V1Pod };

export type SessionAction =
  | Acquisition
  | { type: 'readPod'; pod: PodRecord }
  | { type: 'writeStatus'; status: BrowserSessionStatus }
  | { type: 'deletePod'; pod: Pod }
  | { type: 'addOwner'; owner: Reference }
  | { type: 'deleteSession' }
  | { type: 'wait'; until?: number };

/** What the caches cannot show. A new leader does without it, because it starts from fresh lists. */
export interface Memory {
  /** A claim or create that got no answer. It may yet take effect, so nothing else is tried until it is settled. */
  unanswered?: Acquisition;
  /** The pod named in a status that was sent, whether or not that was answered. */
  recorded?: PodRecord;
  refused?: { problem: Problem; count: number; retryAt: number; templateHash?: string };
}

export interface ObservedSession {
  session: BrowserSession;
  /** The cached pods that are labelled as this session's. */
  pods: Pod[];
  /** The answer to `readPod`. */
  read?: { uid: string; pod: Pod | undefined };
  freeWarmPods: () => Pod[];
  template: Template | Problem;
  memory: Memory;
  settings: OperatorSettings;
  now: number;
}

function deleteAny(pods: Pod[]): SessionAction | undefined {
  const pod = pods.find(({ metadata }) => !metadata.deletionTimestamp);
  return pod && { type: 'deletePod', pod };
}

/** Makes an uninstall remove the session. A second owner would keep it from going with its first. */
function adopt({ session, template }: ObservedSession): SessionAction | undefined {
  if ('reason' in template || session.metadata.ownerReferences?.length) return undefined;
  return { type: 'addOwner', owner: template.configMap };
}

function planOver(observed: ObservedSession): SessionAction {
  const { session, pods, settings, now } = observed;
  const until = timeOf(session.status?.endedAt) + settings.WL_KEEP_ENDED_SECONDS * 1000;
  return deleteAny(pods) ?? (now >= until ? { type: 'deleteSession' } : (adopt(observed) ?? { type: 'wait', until }));
}

function planAcquisition(observed: ObservedSession): Acquisition | Judgement {
  const { session, template, memory, settings, now } = observed;
  if (memory.unanswered) {
    // An admission webhook that is down answers every create with an error that settles nothing.
    const judgement = judgeStart(session, memory.refused?.problem, settings, now);
    const due = !memory.refused || now >= memory.refused.retryAt;
    if (judgement.phase === 'Failed') return judgement;
    return due ? memory.unanswered : { ...judgement, until: memory.refused?.retryAt };
  }
  if ('reason' in template) return judgeStart(session, template, settings, now);
  const warm = podToClaim(observed.freeWarmPods(), template.hash);
  if (warm) return { type: 'claim', pod: warm };

  const { refused } = memory;
  if (refused?.templateHash === template.hash) {
    const judgement = judgeStart(session, refused.problem, settings, now);
    if (judgement.phase === 'Failed') return judgement;
    if (now < refused.retryAt) return { ...judgement, until: Math.min(refused.retryAt, judgement.until ?? Infinity) };
  }
  return { type: 'create', pod: sessionPod(template, session) };
}

/** The one next step for a session. With a warm pod, the first two make it ready: `claim`, then `writeStatus`. */
export function planSession(observed: ObservedSession): SessionAction {
  const { session, pods, read, memory, settings, now } = observed;
  if (session.metadata.deletionTimestamp) return deleteAny(pods) ?? { type: 'wait' };
  if (isOver(session.status)) return planOver(observed);

  const claimed = pods[0] && { name: pods[0].metadata.name, uid: pods[0].metadata.uid };
  const record: PodRecord | undefined = session.status?.pod ?? memory.recorded ?? claimed;
  const cached = pods.find(({ metadata }) => metadata.uid === record?.uid);
  const confirmed = read !== undefined && read.uid === record?.uid;
  const pod = confirmed ? read.pod : cached;
  const limit = nextLimit(session, settings);

  let judgement: Judgement | Acquisition;
  if (limit && now >= limit.at) judgement = limit;
  else judgement = record ? judgePod(session, pod, settings, now) : planAcquisition(observed);
  if ('type' in judgement) return judgement;
  if (judgement.doubtful && record && !confirmed) return { type: 'readPod', pod: record };

  const { phase, reason, message } = judgement;
  const endpoint = phase === 'Ready' ? ((pod && endpointOf(pod)) ?? record?.endpoint) : undefined;
  const status = statusOf(session, { phase, reason, message, pod: record && { ...record, endpoint } }, settings, now);
  if (!isDeepStrictEqual(status, session.status)) return { type: 'writeStatus', status };

  // A former leader's last write may have arrived late. The status has settled which pod counts.
  const surplus = deleteAny(pods.filter((other) => other !== cached));
  const recheckAt = pod && !cached ? now + unwatchedPodMilliseconds : Infinity;
  const until = Math.min(judgement.until ?? Infinity, limit?.at ?? Infinity, recheckAt);
  return surplus ?? adopt(observed) ?? { type: 'wait', until };
}
