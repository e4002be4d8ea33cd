import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import type { V1Node } from '@kubernetes/client-node';
import { givenHostAddress } from './environment.ts';
import { list } from './kubectl.ts';

/** Where pods reach this machine. Connecting a UDP socket picks a route, and sends nothing. */
export async function findHostAddress() {
  if (givenHostAddress) return givenHostAddress;
  const [node] = await list<V1Node>('nodes');
  const socket = createSocket('udp4');
  socket.connect(9, node!.status!.addresses!.find(({ type }) => type === 'InternalIP')!.address);
  await once(socket, 'connect');
  const { address } = socket.address();
  socket.close();
  return address;
}
