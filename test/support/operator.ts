import { OperatorSettings } from '@watch-and-learn/contracts';

export const operatorSettings = (changes = {}) =>
  OperatorSettings.parse({
    WL_KUBERNETES_NAMESPACE: 'wl',
    WL_OPERATOR_NAME: 'wl',
    WL_POD_PUBLIC_KEY: 'AAAA',
    ...changes,
  });

export function templateData(image = 'browser:1') {
  const browser = { name: 'browser', image, ports: [{ name: 'http', containerPort: 8080 }] };
  return { 'pod.json': JSON.stringify({ spec: { nodeName: 'node-1', containers: [browser] } }) };
}

export const readyStatus = { phase: 'Running', podIP: '10.0.0.7', conditions: [{ type: 'Ready', status: 'True' }] };

export function exitedStatus(terminated: object) {
  return { phase: 'Failed', containerStatuses: [{ name: 'browser', state: { terminated } }] };
}

export const noon = Date.UTC(2030, 0, 1, 12);
export const at = (seconds: number) => new Date(noon + seconds * 1000).toISOString();

export function podWith(status: object, metadata = {}): any {
  const { spec } = JSON.parse(templateData()['pod.json']);
  return {
    metadata: { name: 'p', uid: 'p-uid', resourceVersion: '1', creationTimestamp: at(0), ...metadata },
    spec,
    status,
  };
}

/** It was ready, and has not been since then. */
export function silentStatus(sinceSeconds: number) {
  return {
    phase: 'Running',
    conditions: [{ type: 'Ready', status: 'False', lastTransitionTime: at(sinceSeconds) }],
    containerStatuses: [{ name: 'browser', state: { running: { startedAt: at(1) } } }],
  };
}
