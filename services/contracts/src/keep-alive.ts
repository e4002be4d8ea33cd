/** Proxies cut a socket that is silent for 30 to 60 seconds, and some never notice a dead one. */
const pingMilliseconds = 20_000;
/** A ping waits behind all that a slow reader has yet to read. */
const missedPingsAllowed = 2;

interface PingedSocket {
  ping(): void;
  terminate(): void;
  on(event: 'pong' | 'close', listener: () => void): unknown;
}

/** Pings an open WebSocket, and drops a peer that is gone. */
export function keepAlive(socket: PingedSocket): void {
  let missed = 0;
  const timer = setInterval(
    () => (missed++ < missedPingsAllowed ? socket.ping() : socket.terminate()),
    pingMilliseconds,
  );
  socket.on('pong', () => (missed = 0));
  socket.on('close', () => clearInterval(timer));
}
