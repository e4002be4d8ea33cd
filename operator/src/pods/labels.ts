import { type BrowserSession, browserSessionApi, browserSessionKind } from '@watch-and-learn/contracts';
import type { MetadataPatch, Pod, Reference } from '../cluster/api.ts';

const { group, version } = browserSessionApi;

export const labels = {
  operator: `${group}/operator`,
  /** The hash of the template that the pod was made from. */
  template: `${group}/template`,
  /** A claim removes it for good, so no edit of the other labels returns a used pod to the pool. */
  warm: `${group}/warm`,
  session: `${group}/session`,
  sessionUid: `${group}/session-uid`,
} as const;

export function sessionOf(pod: Pod | undefined): { name: string; uid: string } | undefined {
  const { [labels.session]: name, [labels.sessionUid]: uid } = pod?.metadata.labels ?? {};
  return name && uid ? { name, uid } : undefined;
}

export function isWarm(pod: Pod): boolean {
  return pod.metadata.labels?.[labels.warm] === 'true' && !sessionOf(pod) && !pod.metadata.deletionTimestamp;
}

export function templateHashOf(pod: Pod): string | undefined {
  return pod.metadata.labels?.[labels.template];
}

export function referenceTo({ metadata: { name, uid } }: Pick<BrowserSession, 'metadata'>): Reference {
  return { apiVersion: `${group}/${version}`, kind: browserSessionKind, name, uid };
}

export function sessionLabels({ metadata }: BrowserSession): Record<string, string> {
  return { [labels.session]: metadata.name, [labels.sessionUid]: metadata.uid };
}

export function claimPatch(pod: Pod, session: BrowserSession): MetadataPatch {
  return {
    resourceVersion: pod.metadata.resourceVersion,
    labels: { ...sessionLabels(session), [labels.warm]: null },
    ownerReferences: [{ ...referenceTo(session), controller: true }],
  };
}
