import { CoordinationV1Api, type KubeConfig, type V1Lease } from '@kubernetes/client-node';
import { Connection } from '../cluster/connection.ts';
import type { LeaseApi } from './election.ts';

const requestMilliseconds = 3000;

export function kubernetesLease(config: KubeConfig, namespace: string, name: string): LeaseApi {
  const connection = new Connection(config, () => AbortSignal.timeout(requestMilliseconds));
  const leases = connection.client(CoordinationV1Api);
  return {
    read: () => connection.find<V1Lease>(leases.readNamespacedLease({ namespace, name })),
    async write(lease): Promise<void> {
      await connection.send(
        lease.metadata
          ? leases.replaceNamespacedLease({ namespace, name, body: lease })
          : leases.createNamespacedLease({ namespace, body: { ...lease, metadata: { name } } }),
      );
    },
  };
}
