import { namespace } from './environment.ts';
import { apply, kubectl, list } from './kubectl.ts';

const ownLabel = 'watchandlearn.dev/test';

/** Kubernetes finishes it by itself, and `makeNamespace` waits for that. */
export const removeNamespace = () => kubectl('delete', 'namespace', namespace, '--ignore-not-found', '--wait=false');

/** An empty `restricted` one, unless it is to `reuse` what is there. */
export async function makeNamespace({ reuse = false } = {}) {
  const [existing] = await list('namespaces', `--field-selector=metadata.name=${namespace}`);
  if (existing && !existing.metadata.labels[ownLabel]) {
    throw new Error(`The namespace ${namespace} would be deleted, and no test made it. Set WL_TEST_NAMESPACE.`);
  }
  if (existing && (!reuse || existing.metadata.deletionTimestamp)) {
    await kubectl('delete', 'namespace', namespace, '--ignore-not-found');
  }
  const labels = { [ownLabel]: 'true', 'pod-security.kubernetes.io/enforce': 'restricted' };
  await apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace, labels } });
}
