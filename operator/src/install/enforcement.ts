import { once } from 'node:events';
import { connect } from 'node:net';

/** Whether each of two connections that the policy forbids was made all the same. */
export interface Reached {
  browser: boolean;
  web: boolean;
}

export async function isReachable(host: string, port: number): Promise<boolean> {
  const socket = connect({ host, port });
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(5_000) });
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

export function judgeEnforcement({ browser, web }: Reached): { enforced: boolean; report: string } {
  const leaks = [
    ...(browser ? ['a pod other than the agent service reached a browser pod'] : []),
    ...(web ? ['a pod made a connection that its egress rules forbid'] : []),
  ];
  if (leaks.length === 0) return { enforced: true, report: 'NetworkPolicy is enforced, for ingress and egress.' };
  return {
    enforced: false,
    report: `NetworkPolicy is NOT enforced: ${leaks.join(', and ')}. Only a browser pod's own checks keep pages from private addresses.`,
  };
}
