import type { BrowserSession, BrowserSessionStatus, Condition, OperatorSettings } from '@watch-and-learn/contracts';
import type { Notice } from '../cluster/api.ts';

export type Verdict = Pick<BrowserSessionStatus, 'phase' | 'reason' | 'message' | 'pod'>;

export function isOver(status: Verdict | undefined): boolean {
  return status?.phase === 'Ended' || status?.phase === 'Failed';
}

export function readyCondition(status: BrowserSessionStatus | undefined): Condition | undefined {
  return status?.conditions?.find(({ type }) => type === 'Ready');
}

export function idleSecondsOf(session: BrowserSession, settings: OperatorSettings): number {
  return session.spec.idleSeconds ?? settings.WL_IDLE_SECONDS;
}

export function statusOf(
  session: BrowserSession,
  verdict: Verdict,
  settings: OperatorSettings,
  now: number,
): BrowserSessionStatus {
  const { name, generation: observedGeneration } = session.metadata;
  const time = new Date(now).toISOString();
  const before = readyCondition(session.status);
  const status = verdict.phase === 'Ready' ? 'True' : 'False';
  const ready: Condition = {
    type: 'Ready',
    status,
    reason: verdict.reason ?? verdict.phase,
    message: verdict.message ?? (status === 'True' ? 'The browser is ready.' : 'The browser is starting.'),
    lastTransitionTime: before?.status === status ? before.lastTransitionTime : time,
    observedGeneration,
  };
  const whole = {
    ...verdict,
    url: `${settings.WL_PUBLIC_URL?.replace(/\/$/, '') ?? ''}/session/?id=${encodeURIComponent(name)}`,
    idleSeconds: idleSecondsOf(session, settings),
    endedAt: isOver(verdict) ? time : undefined,
    observedGeneration,
    conditions: [ready, ...(session.status?.conditions?.filter((condition) => condition !== before) ?? [])],
  };
  // As the server will hold it, with no undefined fields, so that the two can be compared.
  return JSON.parse(JSON.stringify(whole)) as BrowserSessionStatus;
}

/** The event that a change of status deserves. */
export function noticeOf(before: BrowserSessionStatus | undefined, after: BrowserSessionStatus): Notice | undefined {
  const { phase, reason, message = '', pod } = after;
  if (reason) {
    if (before?.phase === phase && before.reason === reason) return undefined;
    return { type: phase === 'Ended' ? 'Normal' : 'Warning', reason, message };
  }
  if (before?.phase === phase && before.pod) return undefined;
  return { type: 'Normal', reason: phase, message: `The browser is ${phase.toLowerCase()} in pod ${pod?.name}.` };
}
