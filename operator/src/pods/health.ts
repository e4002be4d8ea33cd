import { isIPv6 } from 'node:net';
import type { V1ContainerStatus, V1PodCondition } from '@kubernetes/client-node';
import type { Pod, ServerError } from '../cluster/api.ts';
import { timeOf } from '../time.ts';
import { browserContainer, browserPort } from './template.ts';

export interface Problem {
  reason: 'BrowserLost' | 'BrowserFailedToStart' | 'OutOfMemory' | 'ImagePullFailed' | 'ClusterFull' | 'QuotaExceeded';
  message: string;
  /** Waiting will not mend it. */
  final: boolean;
}

const longestQuote = 500;

function withQuote(message: string, said: string | undefined): string {
  if (!said) return message;
  return `${message} (${said.length > longestQuote ? `${said.slice(0, longestQuote)}…` : said.trim()})`;
}

function conditionOf(pod: Pod, type: string): V1PodCondition | undefined {
  return pod.status?.conditions?.find((condition) => condition.type === type);
}

function browserOf(pod: Pod): V1ContainerStatus | undefined {
  return pod.status?.containerStatuses?.find(({ name }) => name === browserContainer);
}

/** Where the pod answers, if it is ready. */
export function endpointOf(pod: Pod): string | undefined {
  const address = pod.status?.podIP;
  if (!address || conditionOf(pod, 'Ready')?.status !== 'True') return undefined;
  const container = pod.spec?.containers.find(({ name }) => name === browserContainer);
  const port = container?.ports?.find(({ name }) => name === browserPort)?.containerPort;
  return `http://${isIPv6(address) ? `[${address}]` : address}:${port}`;
}

/** When a pod that is not ready stopped being so, or else when it was made. */
export function unreadySince(pod: Pod): number {
  return timeOf(conditionOf(pod, 'Ready')?.lastTransitionTime ?? pod.metadata.creationTimestamp);
}

/** A pod that is still starting has been unready since before its container ran. */
export function stoppedAnswering(pod: Pod): boolean {
  const startedAt = browserOf(pod)?.state?.running?.startedAt;
  return !!startedAt && !endpointOf(pod) && unreadySince(pod) > timeOf(startedAt);
}

export function isUnschedulable(pod: Pod): boolean {
  return conditionOf(pod, 'PodScheduled')?.reason === 'Unschedulable';
}

function clusterFull(said: string | undefined, final: boolean): Problem {
  const message = 'The cluster has no room for another browser. End a session, or add a node.';
  return { reason: 'ClusterFull', message: withQuote(message, said), final };
}

function lost(message: string, said?: string): Problem {
  return { reason: 'BrowserLost', message: withQuote(message, said), final: true };
}

function removal(pod: Pod): Problem | undefined {
  const disruption = conditionOf(pod, 'DisruptionTarget');
  const { reason, message } = (disruption?.status === 'True' ? disruption : pod.status) ?? {};
  if (reason === 'DeletionByTaintManager' || reason === 'DeletionByPodGC' || reason === 'NodeLost') {
    return lost(`The browser's node, ${pod.spec?.nodeName}, was lost or taken out of service.`, message);
  }
  if (disruption?.status === 'True' || reason === 'Evicted') {
    return lost("Kubernetes evicted the browser's pod.", message);
  }
  if (reason?.startsWith('OutOf')) return clusterFull(message, true);
  return pod.metadata.deletionTimestamp ? lost("The browser's pod was deleted.") : undefined;
}

/** Why the pod will never serve again. `wasReady` tells a crash from a failure to start. */
function death(pod: Pod, wasReady: boolean): Problem | undefined {
  const finished = pod.status?.phase === 'Failed' || pod.status?.phase === 'Succeeded';
  const failedInit = pod.status?.initContainerStatuses?.find(({ state }) => finished && state?.terminated?.exitCode);
  const exit = browserOf(pod)?.state?.terminated ?? failedInit?.state?.terminated;
  if (!finished && !exit && !pod.metadata.deletionTimestamp) return undefined;

  if (exit?.reason === 'OOMKilled') {
    const limit = pod.spec?.containers.find(({ name }) => name === browserContainer)?.resources?.limits?.memory;
    const message = `The browser ran out of memory${limit ? ` at its limit of ${limit}` : ''}. Open fewer tabs, or give browsers more memory.`;
    return { reason: 'OutOfMemory', message, final: true };
  }
  const removed = removal(pod);
  if (removed) return removed;

  // A process that a signal killed had no last words: the end of its log is about something else.
  const lastWords = !wasReady || (exit?.exitCode ?? 0) <= 128 ? exit?.message?.trim().split('\n').at(-1) : undefined;
  const said = pod.status?.message ?? lastWords;
  const code = exit ? `, with exit code ${exit.exitCode}` : '';
  if (wasReady) return lost(`The browser stopped${code}.`, said);
  return {
    reason: 'BrowserFailedToStart',
    message: withQuote(`The browser stopped while starting${code}.`, said),
    final: true,
  };
}

function obstacle({ image, state }: V1ContainerStatus): Problem | undefined {
  const { reason = '', message: said } = state?.waiting ?? {};
  if (/Image|Registry|Signature/.test(reason)) {
    const message = `The image ${image} cannot be pulled. Check its name, its tag and the pull secrets.`;
    return { reason: 'ImagePullFailed', message: withQuote(message, said), final: reason === 'InvalidImageName' };
  }
  if (!reason.endsWith('Error')) return undefined;
  return {
    reason: 'BrowserFailedToStart',
    message: withQuote("The browser's container cannot start.", said),
    final: false,
  };
}

export function problemOf(pod: Pod, wasReady: boolean): Problem | undefined {
  const dead = death(pod, wasReady);
  if (dead || wasReady) return dead;
  if (isUnschedulable(pod)) return clusterFull(conditionOf(pod, 'PodScheduled')?.message, false);
  const containers = [...(pod.status?.initContainerStatuses ?? []), ...(pod.status?.containerStatuses ?? [])];
  return containers.map(obstacle).find(Boolean);
}

/** For a pod that the API server would not create. */
export function problemOfFailedCreate({ code, message: said }: ServerError): Problem {
  if (/exceeded quota|status unknown for quota/.test(said)) {
    const message = "The namespace's quota allows no more browsers. End a session, or raise the quota.";
    return { reason: 'QuotaExceeded', message: withQuote(message, said), final: false };
  }
  // Others, such as a service account that is not there yet, pass by themselves.
  const final = code === 400 || code === 422 || /violates PodSecurity|denied (the )?request|failed quota/.test(said);
  return { reason: 'BrowserFailedToStart', message: withQuote("Kubernetes refused the browser's pod.", said), final };
}
