import { type BrowserSession, inUseUntilAnnotation, type OperatorSettings } from '@watch-and-learn/contracts';
import type { Pod } from '../cluster/api.ts';
import { endpointOf, type Problem, problemOf, unreadySince } from '../pods/health.ts';
import { inWords, timeOf } from '../time.ts';
import { idleSecondsOf, readyCondition, type Verdict } from './status.ts';

/** Long enough for a kubelet to restart. Kubernetes itself takes five minutes to give up on a node. */
const silenceSeconds = 120;

export interface Judgement extends Omit<Verdict, 'pod'> {
  /** It rests on what the cache has not shown, so it needs a direct read. */
  doubtful?: boolean;
  /** When time alone will change it. */
  until?: number;
}

/** The limit that the session reaches first, if it has any. */
export function nextLimit(
  session: BrowserSession,
  settings: OperatorSettings,
): (Judgement & { at: number }) | undefined {
  const { metadata, spec, status } = session;
  const limits = [];
  const lifetime = spec.lifetimeSeconds ?? settings.WL_LIFETIME_SECONDS;
  if (lifetime) {
    const message = `The session reached its lifetime of ${inWords(lifetime)}.`;
    limits.push({ reason: 'LifetimeOver', message, at: timeOf(metadata.creationTimestamp) + lifetime * 1000 });
  }
  const idle = idleSecondsOf(session, settings);
  if (idle && status?.phase === 'Ready') {
    const readyAt = timeOf(readyCondition(status)?.lastTransitionTime);
    const usedUntil = Math.max(readyAt, timeOf(metadata.annotations?.[inUseUntilAnnotation]));
    const message = `Nobody watched the session and nothing ran in it for ${inWords(idle)}.`;
    limits.push({ reason: 'Idle', message, at: usedUntil + idle * 1000 });
  }
  const [first] = limits.sort((a, b) => a.at - b.at);
  return first && { phase: 'Ended', ...first };
}

/** For a session that is not ready yet. Time counts from its first status, so an operator's absence fails nothing. */
export function judgeStart(
  session: BrowserSession,
  problem: Problem | undefined,
  settings: OperatorSettings,
  now: number,
): Judgement {
  const { reason, message, final } = problem ?? {};
  if (final) return { phase: 'Failed', reason, message };
  const since = readyCondition(session.status)?.lastTransitionTime;
  const until = (since ? timeOf(since) : now) + settings.WL_START_SECONDS * 1000;
  if (now < until) return { phase: 'Starting', reason, message, until };
  return {
    phase: 'Failed',
    reason: reason ?? 'BrowserFailedToStart',
    message: message ?? `The browser was not ready within ${inWords(settings.WL_START_SECONDS)}.`,
    doubtful: true,
  };
}

/** For a session that was given a pod. */
export function judgePod(
  session: BrowserSession,
  pod: Pod | undefined,
  settings: OperatorSettings,
  now: number,
): Judgement {
  if (!pod)
    return { phase: 'Failed', reason: 'BrowserLost', message: "The browser's pod was deleted.", doubtful: true };
  const wasReady = session.status?.phase === 'Ready';
  const problem = problemOf(pod, wasReady);
  if (problem?.final) return { phase: 'Failed', reason: problem.reason, message: problem.message };
  if (endpointOf(pod)) return { phase: 'Ready' };
  if (!wasReady) return judgeStart(session, problem, settings, now);

  const until = unreadySince(pod) + silenceSeconds * 1000;
  if (now < until) return { phase: 'Ready', until };
  const message = `The browser has not answered for ${inWords(silenceSeconds)}. It hangs, or its node, ${pod.spec?.nodeName}, is lost.`;
  return { phase: 'Failed', reason: 'BrowserLost', message, doubtful: true };
}
