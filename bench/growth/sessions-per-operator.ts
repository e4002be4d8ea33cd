import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { browserSessionApi, browserSessionKind } from '@watch-and-learn/contracts';
import { parse } from 'yaml';
import { build } from '../../scripts/build/build.ts';
import { root } from '../../scripts/root.js';
import { namespace } from '../../test/cluster/support/environment.ts';
import { apply, helm, here, kubectl } from '../../test/cluster/support/kubectl.ts';
import { makeNamespace, removeNamespace } from '../../test/cluster/support/namespace.ts';
import { adminEmail, chart, release } from '../../test/cluster/support/values.ts';
import { whyNoCluster } from '../cluster/consent.ts';
import { until } from '../cluster/until.ts';
import type { Growth } from '../grow.ts';
import { cpuSeconds, processTrees, readProcessFile } from '../processes.ts';
import { Scratch } from '../stacks/scratch.ts';

const { group, version, plural } = browserSessionApi;
const crd = `crd/${plural}.${group}`;
/** Of what is written during the measure, these are the operator's alone. The scheduler's events have a group. */
const ownWrites = [
  /resource="browsersessions".*verb="(PUT|PATCH)"/,
  /resource="pods".*subresource="",verb="(POST|PATCH|DELETE)"/,
  /group="",resource="events".*verb="POST"/,
];

/** The chart's own template, for a node that does not exist. Returns its name. */
async function applyTemplate(): Promise<string> {
  const values = { browser: { nodeSelector: { 'watchandlearn.dev/test': 'no-such-node' } } };
  const rendered = await helm(['template', release, chart, '--show-only=templates/browser/pod-template.yaml'], values);
  const configMap = parse(rendered) as { metadata: { name: string } };
  await apply(configMap);
  return configMap.metadata.name;
}

async function createSessions(count: number): Promise<void> {
  const items = Array.from({ length: count }, (_, index) => ({
    apiVersion: `${group}/${version}`,
    kind: browserSessionKind,
    metadata: { name: `session-${index}` },
    spec: { owner: adminEmail },
  }));
  await apply({ apiVersion: 'v1', kind: 'List', items }, '--server-side');
}

/** As the API server counts them, refused ones too. */
async function countWrites(): Promise<number> {
  return (await kubectl('get', '--raw=/metrics'))
    .split('\n')
    .filter((line) => line.startsWith('apiserver_request_total{') && ownWrites.some((kind) => kind.test(line)))
    .reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}

/** A session's last event is written after its status. */
async function countWritesOnceOver(): Promise<number> {
  for (let before = -1; ; await sleep(1000)) {
    const count = await countWrites();
    if (count === before) return count;
    before = count;
  }
}

/** When each session first showed a pod, and which of them say that it fits no node. */
function followSessions(scratch: Scratch): { gotPodAt: Map<string, number>; full: Set<string> } {
  const seen = { gotPodAt: new Map<string, number>(), full: new Set<string>() };
  const columns = '--output=jsonpath={.metadata.name},{.status.pod.name},{.status.reason}{"\\n"}';
  const args = [...here, 'get', plural, '--watch', columns];
  const { stdout } = scratch.spawn('kubectl', args, { cwd: root, stdio: ['ignore', 'pipe', 'inherit'] });
  createInterface(stdout!).on('line', (line) => {
    const [name = '', pod, reason] = line.split(',');
    if (pod && !seen.gotPodAt.has(name)) seen.gotPodAt.set(name, performance.now());
    if (reason === 'ClusterFull') seen.full.add(name);
  });
  return seen;
}

async function reconcile(size: number, template: string): Promise<Record<string, number[]>> {
  const scratch = new Scratch();
  await using held = new AsyncDisposableStack();
  held.defer(() => scratch.clear());
  const { gotPodAt, full } = followSessions(scratch);
  const writesBefore = await countWrites();
  const operator = scratch.spawn(process.execPath, ['operator/dist/main.js'], {
    cwd: root,
    env: {
      ...process.env,
      ...{ WL_KUBERNETES_NAMESPACE: namespace, WL_OPERATOR_NAME: template },
      ...{ WL_POD_PUBLIC_KEY: 'AAAA', WL_WARM_BROWSERS: '0', WL_METRICS_PORT: '0', WL_LOG_LEVEL: 'info' },
    },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  // Its first line comes once its code is loaded.
  await once(createInterface(operator.stdout!), 'line', { signal: AbortSignal.timeout(60_000) });
  const [began, cpuBefore] = [performance.now(), cpuSeconds(processTrees([operator.pid]))];
  await until(`${size} sessions to be pending`, async () => full.size === size);

  const cpu = cpuSeconds(processTrees([operator.pid])) - cpuBefore;
  const memoryKiB = Number(/RssAnon:\s*(\d+)/.exec(readProcessFile(operator.pid!, 'status'))?.[1]);
  const pods = (await kubectl('get', 'pods', '--no-headers')).trim().split('\n').length;
  if (pods !== size) throw new Error(`${size} sessions have ${pods} pods.`);
  return {
    'until all have a pod, ms': [Math.max(...gotPodAt.values()) - began],
    'API writes': [(await countWritesOnceOver()) - writesBefore],
    'operator CPU, ms': [cpu * 1000],
    'operator memory, MiB': [memoryKiB / 1024],
  };
}

async function measure(size: number): Promise<Record<string, number[]> | string> {
  const leftOut = await whyNoCluster();
  if (leftOut) return leftOut;
  await build('cluster');
  await using held = new AsyncDisposableStack();
  await makeNamespace();
  held.defer(async () => void (await removeNamespace()));
  if (!(await kubectl('get', crd, '--ignore-not-found'))) {
    await kubectl('create', `--filename=${join(root, chart, 'generated/crd.yaml')}`);
    // Helm would never upgrade one that it did not make.
    held.defer(async () => void (await kubectl('delete', crd)));
    await kubectl('wait', '--for=condition=Established', crd);
  }
  const template = await applyTemplate();
  await createSessions(size);
  return await reconcile(size, template);
}

/** The operator runs here, against the cluster's API server, and finds all its sessions waiting. No browser starts. */
export const growth: Growth = { name: 'sessions_per_operator', usualSize: 40, measure };
