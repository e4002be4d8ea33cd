import { hash } from 'node:crypto';
import type { V1Pod, V1PodSpec } from '@kubernetes/client-node';
import type { BrowserSession } from '@watch-and-learn/contracts';
import { z } from 'zod';
import type { ConfigMap, Reference } from '../cluster/api.ts';
import { labels, referenceTo, sessionLabels } from './labels.ts';

export const browserContainer = 'browser';
export const browserPort = 'http';

const Named = z.looseObject({ name: z.string().optional() });
const Strings = z.record(z.string(), z.string()).nullish();
const Container = Named.extend({ env: z.array(Named).nullish(), ports: z.array(Named).nullish() });

/** Only what the operator relies on. The API server judges the rest. */
const PodJson = z.object({
  metadata: z.object({ labels: Strings, annotations: Strings }).nullish(),
  spec: z.looseObject({
    containers: z
      .array(Container)
      .refine(
        (all) =>
          all.some(({ name, ports }) => name === browserContainer && ports?.some((port) => port.name === browserPort)),
        `Expected a container named ${browserContainer} with a port named ${browserPort}`,
      ),
  }),
});

export interface Template {
  hash: string;
  configMap: Reference;
  labels: Record<string, string>;
  annotations?: Record<string, string>;
  spec: V1PodSpec;
}

export function referenceToConfigMap({ metadata: { name, uid } }: ConfigMap): Reference {
  return { apiVersion: 'v1', kind: 'ConfigMap', name, uid };
}

/** Throws an error that says what is wrong with it. */
export function readTemplate(configMap: ConfigMap, publicKey: string): Template {
  const text = configMap.data?.['pod.json'];
  if (!text) throw new Error('It has no pod.json.');
  const parsed = PodJson.safeParse(JSON.parse(text));
  if (!parsed.success) {
    throw new Error(parsed.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}.`).join(' '));
  }

  const added = [
    { name: 'WL_POD_UID', valueFrom: { fieldRef: { fieldPath: 'metadata.uid' } } },
    { name: 'WL_POD_PUBLIC_KEY', value: publicKey },
  ];
  const { metadata, spec } = parsed.data;
  const containers = spec.containers.map((container) => {
    if (container.name !== browserContainer) return container;
    const env = (container.env ?? []).filter(({ name }) => !added.some((ours) => ours.name === name));
    // The browser's last line says why it stopped, and the pod is deleted before anyone can read its log.
    return { terminationMessagePolicy: 'FallbackToLogsOnError', ...container, env: [...env, ...added] };
  });
  const pod = {
    labels: { ...metadata?.labels, [labels.operator]: configMap.metadata.name },
    annotations: metadata?.annotations ?? undefined,
    spec: { ...spec, containers, restartPolicy: 'Never' } as V1PodSpec,
  };
  return { ...pod, hash: shortHash(JSON.stringify(pod)), configMap: referenceToConfigMap(configMap) };
}

function shortHash(text: string): string {
  return hash('sha256', text).slice(0, 12);
}

/** The same seed gives the same name, so a create that is sent twice makes one pod. */
function podFrom(template: Template, seed: string, owner: Reference, ownLabels: Record<string, string>): V1Pod {
  return {
    metadata: {
      name: `browser-${shortHash(seed)}`,
      labels: { ...template.labels, [labels.template]: template.hash, ...ownLabels },
      annotations: template.annotations,
      ownerReferences: [{ ...owner, controller: true }],
    },
    spec: template.spec,
  };
}

export function warmPod(template: Template, seed: string): V1Pod {
  return podFrom(template, seed, template.configMap, { [labels.warm]: 'true' });
}

export function sessionPod(template: Template, session: BrowserSession): V1Pod {
  return podFrom(template, session.metadata.uid, referenceTo(session), sessionLabels(session));
}
