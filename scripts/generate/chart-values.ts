import { z } from 'zod';

// The one source of the chart's values.yaml, its schema and docs/chart-values.md.

type Shape = Record<string, z.ZodType>;

const group = (description: string, shape: Shape): z.ZodType => z.strictObject(shape).optional().describe(description);
const text = (fallback: string, description: string): z.ZodType => z.string().default(fallback).describe(description);
const flag = (fallback: boolean, description: string): z.ZodType => z.boolean().default(fallback).describe(description);
const count = (fallback: number, least: number, description: string): z.ZodType =>
  z.int32().min(least).default(fallback).describe(description);
const choice = (options: [string, ...string[]], description: string): z.ZodType =>
  z.enum(options).default(options[0]).describe(description);
const size = (fallback: string, description: string): z.ZodType =>
  z
    .string()
    .regex(/^\d+(\.\d+)?[KMGT]i?$/)
    .default(fallback)
    .describe(description);
const texts = (description: string): z.ZodType => z.array(z.string()).default([]).describe(description);
const textMap = (description: string, fallback: Record<string, string> = {}): z.ZodType =>
  z.record(z.string(), z.string()).default(fallback).describe(description);
const settings = (description: string): z.ZodType =>
  z
    .record(z.string().regex(/^[A-Z][A-Z0-9_]*$/), z.union([z.string(), z.number(), z.boolean()]))
    .default({})
    .describe(description);

/** Kubernetes' own shapes, which the API server checks. */
const KubernetesObject = z.looseObject({});
type KubernetesObject = z.infer<typeof KubernetesObject>;
const object = (description: string, fallback: KubernetesObject = {}): z.ZodType =>
  KubernetesObject.default(fallback).describe(description);
const objects = (description: string, fallback: KubernetesObject[] = []): z.ZodType =>
  z.array(KubernetesObject).default(fallback).describe(description);

function image(description: string, repository: string, tag = '', tagAdvice = ''): z.ZodType {
  return group(description, {
    repository: z.string().min(1).default(repository).describe("The image's name, with its registry."),
    tag: z
      .union([z.string(), z.int()])
      .default(tag)
      .describe(`${tag ? tagAdvice : "By default the chart's `appVersion`."} It may end in \`@sha256:…\`.`.trim()),
    pullPolicy: choice(['IfNotPresent', 'Always', 'Never'], '`IfNotPresent`, `Always` or `Never`.'),
  });
}

/** Every kind of pod has these, with the same defaults. */
export const podOptions: Shape = {
  nodeSelector: textMap('Labels that its nodes must have.'),
  tolerations: objects('Taints that it tolerates.'),
  affinity: object('Node and pod affinity.'),
  topologySpreadConstraints: objects('When empty, replicas prefer different nodes.'),
  priorityClassName: text('', 'Its PriorityClass.'),
  runtimeClassName: text('', 'Its RuntimeClass, such as gVisor or Kata for browsers.'),
  podLabels: textMap('More labels.'),
  podAnnotations: textMap('More annotations.'),
  podSecurityContext: object('Merged over the default: a fixed non-root user and `RuntimeDefault` seccomp.'),
  securityContext: object('Merged over the default: a read-only root, no capabilities and no privilege escalation.'),
};

function pod(cpu: string, memory: string, memoryLimit: string): Shape {
  const resources = { requests: { cpu, memory }, limits: { memory: memoryLimit } };
  return { resources: object('Requests and limits of each pod.', resources), ...podOptions };
}

const extras: Shape = {
  extraEnv: objects('More environment variables, as in a container.'),
  extraVolumes: objects('More volumes.'),
  extraVolumeMounts: objects('Where to mount them.'),
};

const replicated: Shape = {
  replicas: count(2, 0, 'How many pods.'),
  podDisruptionBudget: group('Limits what a node drain takes at once.', {
    enabled: flag(true, 'Makes a PodDisruptionBudget.'),
    maxUnavailable: z
      .union([z.int32().min(0), z.string().regex(/^\d+%$/)])
      .default(1)
      .describe('A number or a percentage.'),
  }),
};

const service = group('Its Service, on port 3000.', {
  type: choice(['ClusterIP', 'NodePort', 'LoadBalancer'], '`ClusterIP`, `NodePort` or `LoadBalancer`.'),
  annotations: textMap("The Service's annotations."),
});

const agent = group('The agent service: the API, runs and streams.', {
  ...replicated,
  autoscaling: group('Scales on CPU use, in place of `replicas`.', {
    enabled: flag(false, 'Makes a HorizontalPodAutoscaler. Raise the CPU request first: the target is a share of it.'),
    minReplicas: count(2, 1, 'The fewest pods.'),
    maxReplicas: count(6, 1, 'The most pods.'),
    targetCPUUtilizationPercentage: count(80, 1, 'The average use to aim for.'),
  }),
  drainSeconds: count(5, 0, 'How long a stopping pod still serves while the ingress learns that it is leaving.'),
  service,
  ...extras,
  ...pod('50m', '320Mi', '1Gi'),
});

const browser = group('Browser pods: one for each session, and the warm pool. A change leaves live sessions alone.', {
  allowedNetworks: texts('Private CIDRs that pages may reach (`WL_ALLOWED_NETWORKS`). Link-local stays closed.'),
  allowedDomains: texts('If any, the only domains that pages may reach (`WL_ALLOWED_DOMAINS`).'),
  deniedDomains: texts('Domains that pages may not reach (`WL_DENIED_DOMAINS`).'),
  maxTabs: count(0, 0, "The most tabs in a session (`WL_MAX_TABS`); 0 leaves the setting's default."),
  proxy: group("A proxy for pages' traffic.", {
    url: z
      .string()
      .regex(/^(https?:\/\/[^@\s]+)?$/)
      .default('')
      .describe('Its address, with no password (`WL_OUTBOUND_PROXY`). See `networkPolicy.browserEgress`.'),
    inExistingSecret: flag(
      false,
      'Says that `existingSecret` has `WL_OUTBOUND_PROXY`, which may hold a password. Needed only with `helm template`.',
    ),
    noProxy: texts('What is reached directly (`WL_NO_PROXY`).'),
  }),
  extraCa: group('More certificate authorities for pages to trust (`WL_EXTRA_CA_FILE`).', {
    configMap: text('', 'A ConfigMap that holds them, as PEM.'),
    secret: text('', 'Or a Secret. Only `key` is mounted.'),
    key: text('ca.crt', 'Their key in it.'),
  }),
  sandbox: choice(
    ['auto', 'required', 'off'],
    "Chromium's own sandbox: `auto` uses it where it can start, `required` fails elsewhere, and `off` never tries.",
  ),
  sharedMemory: size('512Mi', 'The size of `/dev/shm`. What is used of it counts against the memory limit.'),
  scratchSize: size('4Gi', "The size of `/tmp`, which holds Chromium's profile and downloads."),
  podDisruptionBudget: group('A session cannot move to another node: evicting its pod fails it.', {
    enabled: flag(
      true,
      'Makes drains and node autoscalers wait for live sessions to end. Warm pods never hold them up.',
    ),
  }),
  settings: settings('Settings for browser pods alone.'),
  ...extras,
  ...pod('100m', '384Mi', '2Gi'),
});

const mongodb = group("One MongoDB server, for users' data.", {
  enabled: flag(true, 'Turn it off to use the `MONGODB_URI` in `existingSecret`.'),
  persistence: group('Its volume, which an uninstall keeps.', {
    size: size('8Gi', 'Fixed at the first install; enlarge the claim itself later.'),
    storageClass: text('', "By default the cluster's. Fixed at the first install."),
    existingClaim: text('', 'A PersistentVolumeClaim to use instead.'),
  }),
  ...pod('50m', '256Mi', '2Gi'),
});

const networkPolicy = group("Closes the release's pods to all traffic but what they need.", {
  enabled: flag(true, 'Makes the NetworkPolicies.'),
  ingressFrom: objects('Peers that may reach the agent service and the UI, such as the ingress. Empty is everyone.'),
  metricsFrom: objects('Peers that may read metrics. Empty is nobody, or with a ServiceMonitor any pod but our own.'),
  dns: objects('Peers that answer DNS.', [
    {
      namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': 'kube-system' } },
      podSelector: { matchLabels: { 'k8s-app': 'kube-dns' } },
    },
  ]),
  apiServerEgress: objects(
    'Rules by which the agent service, the operator and the jobs reach the Kubernetes API. The default opens these ports at every address, link-local included, since on Cilium no `ipBlock` matches a node by default. Add `to` to narrow it.',
    [{ ports: [{ port: 443 }, { port: 6443 }, { port: 8443 }] }],
  ),
  agentEgress: objects(
    'Rules by which the agent service reaches models, mail, sign-in, webhooks and outside databases.',
    [
      {
        to: [
          { ipBlock: { cidr: '0.0.0.0/0', except: ['169.254.0.0/16'] } },
          { ipBlock: { cidr: '::/0', except: ['fe80::/10'] } },
          { namespaceSelector: {} },
        ],
      },
    ],
  ),
  browserEgress: objects('More rules for browser pods. A private proxy needs one, unless its URL has an IP address.'),
  closedNetworks: texts(
    "More CIDRs to close to browser pods, such as the cluster's own if they are public or allowed.",
  ),
});

export const ChartValues = z.strictObject({
  images: group('Container images.', {
    agent: image('The agent service.', 'watch-and-learn/agent'),
    browser: image('Browser pods.', 'watch-and-learn/browser'),
    operator: image("The operator, and the chart's jobs.", 'watch-and-learn/operator'),
    web: image('The UI.', 'watch-and-learn/web'),
    mongodb: image(
      'MongoDB.',
      'mongo',
      '8',
      '`8` can move to a series that does not open your volume. In production, pin the one that `mongod --version` shows in the pod, in quotes, such as `"8.0"`.',
    ),
    redis: image('Redis.', 'redis', '8'),
  }),
  imagePullSecrets: z
    .array(z.strictObject({ name: z.string() }))
    .default([])
    .describe('Secrets for pulling images, each as `name: NAME`.'),
  existingSecret: text('', 'A Secret whose keys are settings. The secrets that it leaves out are generated.'),
  settings: settings(
    'Any settings that are not secret, such as `WL_WARM_BROWSERS: 2`. Each goes to the pods that read it, and wins over `existingSecret`.',
  ),
  ingress: group('An Ingress, for any controller.', {
    enabled: flag(false, 'Makes the Ingress.'),
    className: text('', "By default the cluster's."),
    host: text('', 'Empty serves every host. `WL_PUBLIC_URL` follows from it unless it is set.'),
    annotations: textMap(
      "The Ingress's annotations. The default lifts ingress-nginx's limit of 1 MB, as the agent service has its own.",
      {
        'nginx.ingress.kubernetes.io/proxy-body-size': '0',
        'nginx.ingress.kubernetes.io/proxy-request-buffering': 'off',
      },
    ),
    tls: group('HTTPS.', {
      enabled: flag(false, 'Serves HTTPS. Naming a Secret also turns it on.'),
      secretName: text('', "The certificate's Secret. Empty uses the controller's default certificate."),
    }),
  }),
  httpRoute: group('A Gateway API route.', {
    enabled: flag(false, 'Makes the HTTPRoute.'),
    parentRefs: objects('The Gateways that it attaches to.'),
    hostnames: texts('`WL_PUBLIC_URL` is `https://` and the first of these, unless it is set.'),
    requestTimeout: z
      .string()
      .regex(/^(\d{1,5}(h|m|s|ms)){0,4}$/)
      .default('0s')
      .describe(
        "How long the agent service may take to answer; `0s` is no limit. Empty leaves the field out, as GKE's Gateway needs.",
      ),
    annotations: textMap("The HTTPRoute's annotations."),
  }),
  agent,
  browser,
  operator: group('The operator. One replica leads, and the rest stand by.', {
    ...replicated,
    ...pod('10m', '128Mi', '512Mi'),
  }),
  web: group("The UI's files.", { ...replicated, service, ...pod('10m', '48Mi', '256Mi') }),
  mongodb,
  redis: group('One Redis server. It holds nothing that needs a volume.', {
    enabled: flag(true, 'Turn it off to use the `REDIS_URL` in `existingSecret`.'),
    ...pod('10m', '32Mi', '256Mi'),
  }),
  jobs: group('The pods that make the secrets and run `helm test`.', pod('10m', '128Mi', '512Mi')),
  networkPolicy,
  serviceMonitor: group('For the Prometheus Operator.', {
    enabled: flag(false, 'Makes a ServiceMonitor for the agent service and the operator.'),
    interval: text('30s', 'How often to scrape.'),
    labels: textMap('Labels by which your Prometheus finds it.'),
  }),
  tests: group('`helm test`.', {
    requireNetworkPolicy: flag(false, 'Fails, rather than warns, where the cluster does not enforce NetworkPolicy.'),
  }),
  crds: group('The BrowserSession definition, which the whole cluster shares and an uninstall keeps.', {
    install: flag(true, 'Installs and upgrades it, unless another release or tool already owns it.'),
  }),
  ipv6: flag(false, 'Listens on IPv6 as well as IPv4. Needed where IPv6 is the only or the first family of pods.'),
  fullnameOverride: text('', "Starts every object's name. By default `RELEASE-watch-and-learn`."),
  commonLabels: textMap('Labels for every object.'),
  global: object("Unused. Helm passes it when this is another chart's dependency."),
});
