import { beforeAll, describe, expect, test } from 'vitest';
import { readTemplate } from '../../operator/src/pods/template.ts';
import { labels } from '../../operator/src/pods/labels.ts';
import { hasPrograms } from '../support/programs.ts';
import { containersOf, everything, helm, notes, render, type Rendered } from './render.ts';

describe.runIf(hasPrograms("The chart's workloads", 'helm'))('the chart', () => {
  let plain: Rendered;
  let full: Rendered;
  beforeAll(async () => {
    [plain, full] = await Promise.all([render(), render(everything)]);
  });

  test('passes a strict lint', async () => {
    expect(await helm(['lint', '--strict', 'charts/watch-and-learn'], everything)).toContain('0 chart(s) failed');
  });

  test('renders the same each time, with no Secret', async () => {
    expect((await render()).text).toBe(plain.text);
    expect(plain.all('Secret')).toEqual([]);
  });

  test('has only restricted pods, each with a read-only root and a memory limit', () => {
    expect(Object.keys(plain.pods).sort().join(' ')).toBe('agent browser install mongodb operator redis test web');
    for (const pod of Object.values<any>(plain.pods)) {
      expect(pod.spec).toMatchObject({
        enableServiceLinks: false,
        securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
      });
      for (const container of containersOf(pod)) {
        expect(container).toMatchObject({
          securityContext: {
            allowPrivilegeEscalation: false,
            readOnlyRootFilesystem: true,
            capabilities: { drop: ['ALL'] },
          },
          resources: { limits: { memory: expect.any(String) } },
        });
      }
    }
  });

  test('leaves room on two cores for twelve sessions and a pool of two', () => {
    const millicores = ({ spec }: any) => parseInt(spec.containers[0].resources.requests.cpu);
    const standing = ['Deployment', 'StatefulSet']
      .flatMap(plain.all)
      .reduce((sum, { spec }) => sum + spec.replicas * millicores(spec.template), 0);
    expect(standing + 14 * millicores(plain.pods.browser)).toBeLessThanOrEqual(1600);
  });

  test('gives browser pods, the operator and the UI no Secret, and only the operator a token', async () => {
    const { pods } = await render({ existingSecret: 'mine' });
    for (const name of ['browser', 'operator', 'web']) {
      expect(JSON.stringify(pods[name].spec)).not.toMatch(/secret/i);
      expect(pods[name].spec.automountServiceAccountToken).toBe(name === 'operator');
    }
  });

  test("gives browser pods one key of existingSecret, if that holds their proxy's address", async () => {
    const { pods } = await render({ existingSecret: 'mine', browser: { proxy: { inExistingSecret: true } } });
    expect(pods.browser.spec.containers[0].env.filter(({ valueFrom }: any) => valueFrom)).toEqual([
      { name: 'WL_OUTBOUND_PROXY', valueFrom: { secretKeyRef: { name: 'mine', key: 'WL_OUTBOUND_PROXY' } } },
    ]);
  });

  test('lets existingSecret win over what is generated, and that over the defaults', () => {
    const sources = full.pods.agent.spec.containers[0].envFrom.map(
      (from: any) => (from.secretRef ?? from.configMapRef).name,
    );
    expect(sources).toEqual(['wl-watch-and-learn-defaults', 'wl-watch-and-learn-generated', 'mine']);
  });

  test('grants rights in its namespace alone, and to Secrets only by name, to the install job', () => {
    expect(full.objects.filter(({ kind }) => kind.startsWith('Cluster'))).toEqual([]);
    const rules = full
      .all('Role')
      .flatMap(({ metadata, rules }) => rules.map((rule: any) => ({ ...rule, role: metadata.name })));
    expect(JSON.stringify(rules)).not.toContain('*');
    expect(rules.filter(({ resources }) => resources.includes('secrets'))).toMatchObject([
      { role: 'wl-watch-and-learn-install', resourceNames: ['wl-watch-and-learn-generated'] },
      { role: 'wl-watch-and-learn-install', resourceNames: ['mine'], verbs: ['get'] },
    ]);
  });

  test('keeps a failed install job for its log, but neither its rights nor a job that succeeded', () => {
    const deletedOn = (kind: string) => plain.one(kind, 'install').metadata.annotations['helm.sh/hook-delete-policy'];
    expect(deletedOn('Job')).toBe('before-hook-creation,hook-succeeded');
    expect(plain.one('Job', 'install').spec.ttlSecondsAfterFinished).toBe(24 * 3600);
    for (const kind of ['ServiceAccount', 'Role', 'RoleBinding', 'NetworkPolicy']) {
      expect(deletedOn(kind)).toBe('before-hook-creation,hook-succeeded,hook-failed');
    }
  });

  test("advises pinning MongoDB's series until it is pinned", async () => {
    const [floating, pinned] = await Promise.all([notes({}), notes({ images: { mongodb: { tag: '8.0' } } })]);
    expect(floating).toContain('exec statefulset/wl-watch-and-learn-mongodb -- mongod --version');
    expect(pinned).not.toContain('mongod --version');
  });

  test('writes a pod template that the operator accepts', () => {
    const { spec } = readTemplate(full.one('ConfigMap', 'operator'), 'a2V5');
    expect(spec.volumes).toContainEqual({ name: 'shm', emptyDir: { medium: 'Memory', sizeLimit: '512Mi' } });
    expect(spec.securityContext!.seccompProfile!.type).toBe('Localhost');
  });

  test('passes each setting, as text, to the pods that read it', () => {
    expect(full.env('agent')).toMatchObject({ DEMO_ENABLED: 'true', LATER: '$$(WL_SECRET) "a": b', WL_HOST: '::' });
    expect(full.env('operator')).toMatchObject({ WL_LIFETIME_SECONDS: '10000000', WL_WARM_BROWSERS: '0' });
    expect(full.env('operator')).not.toHaveProperty('DEMO_ENABLED');
    expect(full.env('browser')).toEqual({
      TZ: 'Europe/Paris',
      WL_ALLOWED_DOMAINS: 'example.com,example.org',
      WL_ALLOWED_NETWORKS: '10.1.0.0/16,169.254.0.0/15,fc00::/7',
      WL_CHROMIUM_SANDBOX: 'off',
      WL_EXTRA_CA_FILE: '/etc/extra-ca/ca.crt',
      WL_OUTBOUND_PROXY: 'http://10.9.9.9:3128',
      WL_POD_CLOSED_SERVICES: expect.any(String),
      WL_POD_HOST: '::',
      WL_POD_PORT: '8080',
    });
  });

  test('applies scheduling options and pull secrets to every pod, and extra volumes where asked', () => {
    for (const { spec, metadata } of Object.values<any>(full.pods)) {
      expect(spec).toMatchObject({ ...everything.jobs, imagePullSecrets: everything.imagePullSecrets });
      expect(metadata.labels.team).toBe('ops');
    }
    for (const { spec } of [full.pods.agent, full.pods.browser]) {
      expect(spec.volumes).toContainEqual(everything.agent.extraVolumes[0]);
      expect(spec.containers[0].volumeMounts).toContainEqual(everything.agent.extraVolumeMounts[0]);
    }
  });

  test.for([
    [{ settings: { GEMINI_MODEL: 'other' } }, ['agent']],
    [{ settings: { WL_MAIL_FROM: 'a@example.com', WL_OIDC_SIGN_UP: '*', WL_KEEP_RUNS_DAYS: 0 } }, ['agent']],
    [{ settings: { WL_IDLE_SECONDS: 5 } }, ['agent', 'operator']],
    [{ ingress: { enabled: true, host: 'a.example.com' } }, ['agent', 'operator']],
    [{ browser: { sandbox: 'required' } }, ['browser']],
    [{ images: { operator: { tag: 2 } } }, ['agent', 'operator']],
  ] as const)('%j replaces the pods of %j and no others', async ([values, expected]) => {
    const { pods } = await render(values);
    const lasting = ['agent', 'browser', 'mongodb', 'operator', 'redis', 'web'];
    expect(lasting.filter((name) => JSON.stringify(pods[name]) !== JSON.stringify(plain.pods[name]))).toEqual(expected);
  });

  test("gives a stopping replica the time to finish its batches' rows", async () => {
    const { pods } = await render({ settings: { WL_FINISH_ROWS_SECONDS: '300' } });
    expect([plain.pods, pods].map(({ agent }) => agent.spec.terminationGracePeriodSeconds)).toEqual([85, 325]);
  });

  test('leaves the number of replicas to the autoscaler, if there is one', () => {
    expect(plain.one('Deployment', 'agent').spec.replicas).toBe(2);
    expect(full.one('Deployment', 'agent').spec).not.toHaveProperty('replicas');
    expect(full.one('HorizontalPodAutoscaler', 'agent').spec.scaleTargetRef.name).toBe('wl-watch-and-learn-agent');
  });

  test('holds a drain for claimed browser pods only', () => {
    expect(plain.one('PodDisruptionBudget', 'browser').spec.selector.matchExpressions).toEqual([
      { key: labels.session, operator: 'Exists' },
    ]);
  });

  test('upgrades the CRD and keeps it, unless told to leave it', async () => {
    const [crd] = plain.all('CustomResourceDefinition');
    expect(crd.metadata.annotations['helm.sh/resource-policy']).toBe('keep');
    expect(crd.spec.names.shortNames).toEqual(['bs']);
    expect((await render({ crds: { install: false } })).all('CustomResourceDefinition')).toEqual([]);
  });

  test('brings no database when outside ones are used', async () => {
    const outside = await render({ existingSecret: 'mine', mongodb: { enabled: false }, redis: { enabled: false } });
    expect(outside.objects.filter(({ metadata }) => /mongodb|redis/.test(metadata.name))).toEqual([]);
    expect(outside.env('browser').WL_POD_CLOSED_SERVICES).not.toMatch(/mongodb|redis/);
    expect(outside.pods.agent.spec).not.toHaveProperty('initContainers');
  });

  test('keeps names valid and apart for the longest release name', async () => {
    const { objects, one } = await render({}, ['r'.repeat(53), 'charts/watch-and-learn']);
    expect(objects.filter(({ metadata }) => metadata.name.length > 63)).toEqual([]);
    expect(new Set(objects.map(({ kind, metadata }) => `${kind}/${metadata.name}`)).size).toBe(objects.length);
    expect(one('StatefulSet', 'mongodb').metadata.name.length).toBeLessThanOrEqual(52);
  });

  test.for([
    [{ ingres: { enabled: true } }, 'ingres'],
    [{ agent: { replica: 3 } }, 'replica'],
    [{ browser: { sandbox: 'maybe' } }, 'sandbox'],
    [{ settings: { GEMINI_API_KEY: 'k' } }, 'GEMINI_API_KEY is a secret'],
    [{ browser: { settings: { WL_SECRET: 'k' } } }, 'WL_SECRET is a secret'],
    [{ settings: { WL_SMTP_URL: 'smtp://mail' } }, 'WL_SMTP_URL is a secret'],
    [{ settings: { WL_PORT: 80 } }, 'The chart sets WL_PORT itself'],
    [{ mongodb: { enabled: false } }, 'a Secret that has MONGODB_URI'],
    [{ httpRoute: { enabled: true } }, 'must name a Gateway'],
    [{ httpRoute: { requestTimeout: 'never' } }, 'requestTimeout'],
    [{ browser: { allowedNetworks: ['10.0.0.0'] } }, '"10.0.0.0" is not a CIDR'],
    [{ browser: { allowedNetworks: ['10.0.0.300/8'] } }, 'is not a CIDR'],
    [{ browser: { allowedNetworks: ['fd00::/129'] } }, 'is not a CIDR'],
    [{ networkPolicy: { dns: [] } }, 'needs at least one peer'],
  ] as const)('refuses %j', async ([values, complaint]) => {
    await expect(render(values)).rejects.toHaveProperty('stderr', expect.stringContaining(complaint));
  });
});
