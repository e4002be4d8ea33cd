import { execFile } from 'node:child_process';
import { cp, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { parseAllDocuments } from 'yaml';

export const root = join(import.meta.dirname, '../..');

export async function helm(args: string[], values: object = {}) {
  const running = promisify(execFile)('helm', [...args, '--values=-'], { cwd: root });
  running.child.stdin!.end(JSON.stringify(values));
  return (await running).stdout;
}

export async function render(values: object = {}, args = ['wl', 'charts/watch-and-learn', '--namespace=team']) {
  const text = await helm(['template', ...args], values);
  // Kubernetes reads YAML 1.1, in which a bare `off` is false.
  const objects: any[] = parseAllDocuments(text, { version: '1.1' }).flatMap((document) => {
    if (document.errors.length > 0) throw document.errors[0];
    return document.toJS() ?? [];
  });
  const all = (kind: string) => objects.filter((object) => object.kind === kind);
  const one = (kind: string, suffix: string) => all(kind).find(({ metadata }) => metadata.name.endsWith(`-${suffix}`));

  const templates = [
    ...['Deployment', 'StatefulSet', 'Job'].flatMap(all).map(({ spec }) => spec.template),
    ...all('Pod'),
    JSON.parse(one('ConfigMap', 'operator').data['pod.json']),
  ];
  /** Every pod that the release can run, by component. */
  const pods = Object.fromEntries(templates.map((pod) => [pod.metadata.labels['app.kubernetes.io/component'], pod]));
  const env = (component: string) =>
    Object.fromEntries(pods[component].spec.containers[0].env.map(({ name, value }: any) => [name, value]));
  return { text, objects, all, one, pods, env };
}

/** `helm template` prints no notes, so a copy of the chart includes them in a manifest. */
export async function notes(values: object): Promise<string> {
  const copy = await mkdtemp(join(tmpdir(), 'chart-'));
  try {
    await cp(join(root, 'charts/watch-and-learn'), copy, { recursive: true });
    const manifest = 'notes: {{ include (print .Template.BasePath "/NOTES.txt") . | toJson }}';
    await writeFile(join(copy, 'templates/shown.yaml'), manifest);
    return await helm(['template', 'wl', copy, '--show-only=templates/shown.yaml'], values);
  } finally {
    await rm(copy, { recursive: true });
  }
}

export type Rendered = Awaited<ReturnType<typeof render>>;

export const containersOf = ({ spec }: any): any[] => [...(spec.initContainers ?? []), ...spec.containers];

const scheduling = {
  nodeSelector: { pool: 'sandboxed' },
  tolerations: [{ key: 'pool', operator: 'Exists' }],
  affinity: {
    podAntiAffinity: {
      preferredDuringSchedulingIgnoredDuringExecution: [
        { weight: 1, podAffinityTerm: { topologyKey: 'zone', labelSelector: { matchLabels: { noisy: 'yes' } } } },
      ],
    },
  },
  topologySpreadConstraints: [
    { topologyKey: 'zone', maxSkew: 2, whenUnsatisfiable: 'ScheduleAnyway', labelSelector: {} },
  ],
  priorityClassName: 'high',
  runtimeClassName: 'gvisor',
};

const extras = {
  extraEnv: [{ name: 'TZ', value: 'Europe/Paris' }],
  extraVolumes: [{ name: 'demo', configMap: { name: 'demo' } }],
  extraVolumeMounts: [{ name: 'demo', mountPath: '/app/demo' }],
};

/** Turns on all that needs no other CRD. */
export const everything = {
  existingSecret: 'mine',
  imagePullSecrets: [{ name: 'registry' }],
  commonLabels: { team: 'ops' },
  ipv6: true,
  settings: { WL_LIFETIME_SECONDS: 10_000_000, WL_WARM_BROWSERS: 0, DEMO_ENABLED: true, LATER: '$(WL_SECRET) "a": b' },
  ingress: { enabled: true, host: 'watch.example.com', className: 'nginx', tls: { secretName: 'certificate' } },
  agent: { ...scheduling, ...extras, autoscaling: { enabled: true }, podDisruptionBudget: { maxUnavailable: '50%' } },
  browser: {
    ...scheduling,
    ...extras,
    sandbox: 'off',
    allowedNetworks: ['10.1.0.0/16', '169.254.0.0/15', 'fc00::/7'],
    allowedDomains: ['example.com', 'example.org'],
    proxy: { url: 'http://10.9.9.9:3128' },
    extraCa: { secret: 'authority', key: 'root.pem' },
    podSecurityContext: { seccompProfile: { type: 'Localhost', localhostProfile: 'chromium.json' } },
  },
  operator: scheduling,
  web: scheduling,
  mongodb: { ...scheduling, persistence: { storageClass: 'fast' } },
  redis: scheduling,
  jobs: scheduling,
  networkPolicy: {
    ingressFrom: [{ namespaceSelector: { matchLabels: { role: 'ingress' } } }],
    metricsFrom: [{ namespaceSelector: { matchLabels: { role: 'monitoring' } } }],
  },
};
