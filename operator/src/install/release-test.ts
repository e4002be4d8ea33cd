import { CoreV1Api, CustomObjectsApi, KubeConfig } from '@kubernetes/client-node';
import { BrowserSession, browserSessionApi, parseSettings, Session } from '@watch-and-learn/contracts';
import { z } from 'zod';
import { isReachable, judgeEnforcement, type Reached } from './enforcement.ts';

const Job = z.object({
  NAMESPACE: z.string(),
  POD_NAME: z.string(),
  OWNER_CONFIG_MAP: z.string(),
  AGENT_URL: z.url(),
  WEB_SELECTOR: z.string(),
  HAS_POLICY: z.stringbool(),
  REQUIRE_POLICY: z.stringbool(),
  GIVEN_TOKEN: z.string().optional(),
  GENERATED_TOKEN: z.string().optional(),
});
type Job = z.infer<typeof Job>;

/** Within Helm's default timeout, and enough to pull the browser's image. */
const startMilliseconds = 240_000;

/** Helm leaves a test's pod behind when it uninstalls, unless the pod has an owner. */
async function leaveWithRelease(core: CoreV1Api, job: Job): Promise<void> {
  const { NAMESPACE: namespace, OWNER_CONFIG_MAP: name } = job;
  const { metadata } = await core.readNamespacedConfigMap({ name, namespace });
  const value = [{ apiVersion: 'v1', kind: 'ConfigMap', name, uid: metadata!.uid }];
  const body = [{ op: 'add', path: '/metadata/ownerReferences', value }];
  await core.patchNamespacedPod({ name: job.POD_NAME, namespace, body });
}

async function callAgent(job: Job, method: string, path: string, body?: object): Promise<Response> {
  const response = await fetch(`${job.AGENT_URL}/api/v1${path}`, {
    method,
    headers: {
      authorization: `Bearer ${job.GIVEN_TOKEN ?? job.GENERATED_TOKEN}`,
      ...(body && { 'content-type': 'application/json' }),
    },
    body: body ? JSON.stringify(body) : null,
  });
  if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${await response.text()}`);
  return response;
}

async function expectScreen(job: Job, id: string): Promise<void> {
  const deadline = Date.now() + startMilliseconds;
  let session: Session;
  do {
    session = Session.parse(await (await callAgent(job, 'GET', `/sessions/${id}?wait=20`)).json());
  } while (session.status === 'starting' && Date.now() < deadline);
  if (session.status !== 'ready') {
    throw new Error(`The session is ${session.status}. ${session.detail ?? session.reason ?? ''}`);
  }
  const { byteLength } = await (await callAgent(job, 'GET', `/sessions/${id}/frame`)).arrayBuffer();
  console.log(`A session opened, and its browser sent a picture of ${byteLength} bytes.`);
}

/** Both pods are this release's and are known to listen, so only a policy can be what stops a connection. */
async function tryForbidden(config: KubeConfig, job: Job, name: string): Promise<Reached> {
  const namespace = job.NAMESPACE;
  const sessions = config.makeApiClient(CustomObjectsApi);
  const { status } = BrowserSession.parse(
    await sessions.getNamespacedCustomObject({ ...browserSessionApi, namespace, name }),
  );
  const endpoint = new URL(status!.pod!.endpoint!);

  const pods = await config.makeApiClient(CoreV1Api).listNamespacedPod({ namespace, labelSelector: job.WEB_SELECTOR });
  const webPod = pods.items.find(
    (pod) => !pod.metadata?.deletionTimestamp && pod.status?.containerStatuses?.[0]?.ready,
  );
  if (!webPod) throw new Error('No pod of the UI is ready.');

  const [browser, web] = await Promise.all([
    isReachable(endpoint.hostname.replace(/^\[|\]$/g, ''), Number(endpoint.port)),
    isReachable(webPod.status!.podIP!, 3000),
  ]);
  return { browser, web };
}

export async function testRelease(environment: NodeJS.ProcessEnv): Promise<void> {
  const job = parseSettings(Job, environment);
  const config = new KubeConfig();
  config.loadFromDefault();
  await leaveWithRelease(config.makeApiClient(CoreV1Api), job);

  const { id } = Session.parse(await (await callAgent(job, 'POST', '/sessions?wait=0', {})).json());
  try {
    await expectScreen(job, id);
    const { enforced, report } = job.HAS_POLICY
      ? judgeEnforcement(await tryForbidden(config, job, id))
      : { enforced: false, report: 'There is no NetworkPolicy: networkPolicy.enabled is false.' };
    if (job.REQUIRE_POLICY && !enforced) throw new Error(report);
    console.log(report);
  } finally {
    await callAgent(job, 'DELETE', `/sessions/${id}`);
  }
}
