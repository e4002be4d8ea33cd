import { ApiException, CoreV1Api, KubeConfig, KubernetesObjectApi, PatchStrategy } from '@kubernetes/client-node';
import { parseSettings, SettingsError } from '@watch-and-learn/contracts';
import { z } from 'zod';
import { planSecrets, type Entries } from './secrets.ts';

const JsonEntries = z
  .string()
  .transform((text): unknown => JSON.parse(text))
  .pipe(z.record(z.string(), z.coerce.string()));

const Job = z.object({
  NAMESPACE: z.string(),
  LABELS: JsonEntries,
  VALUES: JsonEntries,
  EXISTING_SECRET: z.string().optional(),
  GENERATED_SECRET: z.string(),
  PUBLIC_CONFIG_MAP: z.string(),
  MONGODB_HOST: z.string().optional(),
  REDIS_HOST: z.string().optional(),
  PROXY_IS_PASSED: z.stringbool(),
});

/** Argo CD may take the release's labels to mean that it should prune these objects, which no template renders. */
const annotations = {
  'argocd.argoproj.io/compare-options': 'IgnoreExtraneous',
  'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false',
};

function recode(entries: Entries, from: BufferEncoding, to: BufferEncoding): Entries {
  return Object.fromEntries(Object.entries(entries).map(([key, text]) => [key, Buffer.from(text, from).toString(to)]));
}

export async function writeSecrets(environment: NodeJS.ProcessEnv): Promise<void> {
  const job = parseSettings(Job, environment);
  const namespace = job.NAMESPACE;
  const config = new KubeConfig();
  config.loadFromDefault();

  async function read(name: string): Promise<Entries | undefined> {
    try {
      const { data = {} } = await config.makeApiClient(CoreV1Api).readNamespacedSecret({ name, namespace });
      return recode(data, 'base64', 'utf8');
    } catch (error) {
      if (error instanceof ApiException && error.code === 404) return undefined;
      throw error;
    }
  }

  /** Unlike a plain create, an apply can be permitted for one name only. */
  async function apply(kind: string, name: string, data: Entries): Promise<void> {
    const object = { apiVersion: 'v1', kind, metadata: { name, namespace, labels: job.LABELS, annotations }, data };
    const api = KubernetesObjectApi.makeApiClient(config);
    await api.patch(object, undefined, undefined, 'watch-and-learn-install', true, PatchStrategy.ServerSideApply);
  }

  const given = job.EXISTING_SECRET ? await read(job.EXISTING_SECRET) : {};
  if (!given) throw new SettingsError(`existingSecret: there is no Secret ${job.EXISTING_SECRET} in ${namespace}.`);
  const kept = (await read(job.GENERATED_SECRET)) ?? {};
  const plan = planSecrets({
    given,
    kept,
    values: job.VALUES,
    mongodbHost: job.MONGODB_HOST,
    redisHost: job.REDIS_HOST,
    proxyIsPassed: job.PROXY_IS_PASSED,
  });

  await apply('Secret', job.GENERATED_SECRET, recode(plan.generated, 'utf8', 'base64'));
  await apply('ConfigMap', job.PUBLIC_CONFIG_MAP, plan.public);
  const added = Object.keys(plan.generated).filter((name) => !(name in kept));
  console.log(`New in ${job.GENERATED_SECRET}: ${added.join(', ') || 'nothing'}.`);
}
