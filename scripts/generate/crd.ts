import {
  browserSessionApi,
  browserSessionKind,
  BrowserSessionSpec,
  BrowserSessionStatus,
} from '@watch-and-learn/contracts';
import { stringify } from 'yaml';
import { z } from 'zod';

/** What Kubernetes adds to a field's schema. Its rules are in CEL. */
const additions = new Map<unknown, object>([
  [
    BrowserSessionSpec.shape.owner,
    {
      'x-kubernetes-validations': [
        {
          rule: String.raw`self.matches(r'^[^@\s<>,;]+@[^@\s<>,;]+$')`,
          message: 'must be an email address, such as ada@example.com',
        },
        { rule: 'self == oldSelf', message: 'cannot be changed: make a new session for another owner' },
      ],
    },
  ],
  [
    BrowserSessionSpec,
    {
      'x-kubernetes-validations': [
        {
          // On the field itself, the rule would not see it added or removed.
          rule: "(has(self.profile) ? self.profile : '') == (has(oldSelf.profile) ? oldSelf.profile : '')",
          fieldPath: '.profile',
          message: 'cannot be changed: make a new session for another profile',
        },
      ],
    },
  ],
  [BrowserSessionStatus.shape.conditions, { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['type'] }],
]);

function structuralSchema(schema: z.ZodType): object {
  return z.toJSONSchema(schema, {
    target: 'openapi-3.0',
    override: ({ zodSchema, jsonSchema }) => {
      // Kubernetes deals with unknown fields itself, and checks formats without a pattern.
      delete jsonSchema.additionalProperties;
      if (jsonSchema.format) delete jsonSchema.pattern;
      // During an upgrade, the operator and the CRD may know different phases.
      if (zodSchema === BrowserSessionStatus.shape.phase) delete jsonSchema.enum;
      Object.assign(jsonSchema, additions.get(zodSchema));
    },
  });
}

export function crd(): string {
  const { group, version, plural } = browserSessionApi;
  const openAPIV3Schema = {
    description: "One person's browser, in a pod of its own.",
    type: 'object',
    required: ['spec'],
    properties: {
      apiVersion: { type: 'string' },
      kind: { type: 'string' },
      // The name becomes the value of a label on the pod.
      metadata: { type: 'object', properties: { name: { type: 'string', maxLength: 63 } } },
      spec: structuralSchema(BrowserSessionSpec),
      status: structuralSchema(BrowserSessionStatus),
    },
  };
  const additionalPrinterColumns = [
    { name: 'Owner', type: 'string', jsonPath: '.spec.owner' },
    { name: 'Phase', type: 'string', jsonPath: '.status.phase' },
    { name: 'Reason', type: 'string', jsonPath: '.status.reason' },
    { name: 'Pod', type: 'string', jsonPath: '.status.pod.name' },
    { name: 'Age', type: 'date', jsonPath: '.metadata.creationTimestamp' },
    { name: 'URL', type: 'string', jsonPath: '.status.url' },
    { name: 'Message', type: 'string', jsonPath: '.status.message', priority: 1 },
  ];
  const definition = {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind: browserSessionKind, plural, singular: browserSessionKind.toLowerCase(), shortNames: ['bs'] },
      versions: [
        {
          name: version,
          served: true,
          storage: true,
          subresources: { status: {} },
          additionalPrinterColumns,
          schema: { openAPIV3Schema },
        },
      ],
    },
  };
  const yaml = stringify(definition, { version: '1.1', lineWidth: 0 });
  return `# Generated from services/contracts/src/browser-session.ts by npm run generate.\n${yaml}`;
}
