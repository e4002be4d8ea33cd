import type { WebSocket } from '@fastify/websocket';

const pingMilliseconds = 20_000;
const missedPingsAllowed = 2;

/** Keeps proxies from cutting a silent socket, and drops a peer that is gone. */
export function keepAlive(socket: WebSocket): void {
  let missed = 0;
  const timer = setInterval(
    () => (missed++ < missedPingsAllowed ? socket.ping() : socket.terminate()),
    pingMilliseconds,
  );
  socket.on('pong', () => (missed = 0)).once('close', () => clearInterval(timer));
}
