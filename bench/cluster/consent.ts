import { once } from 'node:events';
import { createServer } from 'node:net';
import type { V1Node } from '@kubernetes/client-node';
import { isOnPath } from '../../services/cli/src/system/programs.ts';
import { context, image } from '../../test/cluster/support/environment.ts';
import { kubectl, list } from '../../test/cluster/support/kubectl.ts';

/** By listening there: Node's list of interfaces lacks a bridge until it has its first pod. */
async function isThisMachine(server: string): Promise<boolean> {
  const listener = createServer().listen(0, new URL(server).hostname.replace(/^\[|]$/g, ''));
  return once(listener, 'listening').then(
    () => Boolean(listener.close()),
    () => false,
  );
}

/** No registry has it, so someone has put it there for the cluster tests. */
async function holdsTestImage(): Promise<boolean> {
  const { repository, tag } = image('browser');
  const nodes = await list<V1Node>('nodes', '--request-timeout=5s').catch(() => []);
  const names = nodes.flatMap(({ status }) => status?.images?.flatMap((held) => held.names ?? []) ?? []);
  return names.some((name) => name.endsWith(`${repository}:${tag}`));
}

/** Whatever cluster happens to be current is not ours to install into: it must be named, or be a local one for tests. */
export async function whyNoCluster(): Promise<string | undefined> {
  if (!context || !isOnPath('helm')) return 'It needs kubectl, helm and a current kube context.';
  const named = process.env.WL_BENCH_CONTEXT;
  if (named) return named === context ? undefined : `WL_BENCH_CONTEXT is ${named}, but the kube context is ${context}.`;
  const server = await kubectl('config', 'view', '--minify', '--output=jsonpath={.clusters[0].cluster.server}');
  // A tunnel to a real cluster is on this machine too.
  if ((await isThisMachine(server)) && (await holdsTestImage())) return undefined;
  return `${context} is not a cluster on this machine with the tests' images. To install there, set WL_BENCH_CONTEXT=${context}.`;
}
