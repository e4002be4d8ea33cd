import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import type { V1Node, V1Secret } from '@kubernetes/client-node';
import type { TestProject } from 'vitest/node';
import { givenHostAddress, keepRelease, namespace } from './environment.ts';
import { apply, kubectl, list, printState } from './kubectl.ts';
import { install } from './values.ts';

declare module 'vitest' {
  interface ProvidedContext {
    cluster: { hostAddress: string; adminToken: string };
  }
}

const ownLabel = 'watchandlearn.dev/test';

/** This machine's address on the nodes' network. Connecting a UDP socket picks a route, and sends nothing. */
async function addressTowardsNodes() {
  const [node] = await list<V1Node>('nodes');
  const socket = createSocket('udp4');
  socket.connect(9, node.status!.addresses!.find(({ type }) => type === 'InternalIP')!.address);
  await once(socket, 'connect');
  const { address } = socket.address();
  socket.close();
  return address;
}

const removeNamespace = () => kubectl('delete', 'namespace', namespace, '--ignore-not-found');

async function makeNamespace() {
  const [existing] = await list('namespaces', `--field-selector=metadata.name=${namespace}`);
  if (existing && !existing.metadata.labels[ownLabel]) {
    throw new Error(`These tests delete their namespace, and did not make ${namespace}. Set WL_TEST_NAMESPACE.`);
  }
  if (!keepRelease) await removeNamespace();
  const labels = { [ownLabel]: 'true', 'pod-security.kubernetes.io/enforce': 'restricted' };
  await apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace, labels } });
}

/** One release for all the files. Each leaves it whole, with no session. */
export default async function setup(project: TestProject) {
  const hostAddress = givenHostAddress ?? (await addressTowardsNodes());
  const cleanUp = async () => void (keepRelease || (await removeNamespace()));
  await makeNamespace();
  try {
    await install(hostAddress);
    const token = (await list<V1Secret>('secrets')).map(({ data }) => data?.WL_ADMIN_TOKEN).find(Boolean)!;
    project.provide('cluster', { hostAddress, adminToken: atob(token) });
  } catch (error) {
    await printState();
    await cleanUp();
    throw error;
  }
  return cleanUp;
}
