import {
  type BrowserSession,
  type BrowserSessionPhase,
  inUseUntilAnnotation,
  type SessionStatus,
} from '@watch-and-learn/contracts';
import { deleted, type HostedSession, markInUseMilliseconds, type SessionState } from './host.ts';

const statuses: Partial<Record<BrowserSessionPhase, SessionStatus>> = {
  Ready: 'ready',
  Ended: 'ended',
  Failed: 'failed',
};

function stateOf({ metadata, status }: BrowserSession, gone: boolean): SessionState {
  const known = (status && statuses[status.phase]) ?? 'starting';
  if (known !== 'ended' && known !== 'failed' && (gone || metadata.deletionTimestamp)) return deleted;
  return known === 'ready' ? { status: known } : { status: known, reason: status?.reason, detail: status?.message };
}

/** `gone` is for the last sight of a deleted resource. */
export function hostedSession(resource: BrowserSession, gone = false): HostedSession {
  const { name, uid, creationTimestamp } = resource.metadata;
  const state = stateOf(resource, gone);
  const pod = resource.status?.pod;
  return {
    name,
    uid,
    owner: resource.spec.owner,
    profile: resource.spec.profile,
    createdAt: new Date(creationTimestamp).toISOString(),
    ...state,
    route: state.status === 'ready' && pod?.endpoint ? { url: pod.endpoint, uid: pod.uid } : undefined,
  };
}

/** The in-use annotation to write now, if any. It leads by a quarter of the idle limit, to spare the API server. */
export function nextInUseUntil({ metadata, status }: BrowserSession, now: number): string | undefined {
  if (status?.phase !== 'Ready' || !status.idleSeconds) return undefined;
  const lastsToNextMark = Date.parse(metadata.annotations?.[inUseUntilAnnotation] ?? '') > now + markInUseMilliseconds;
  const lead = Math.max((status.idleSeconds * 1000) / 4, 2 * markInUseMilliseconds);
  return lastsToNextMark ? undefined : new Date(now + lead).toISOString();
}
