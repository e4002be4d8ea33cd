import type { WebSocket } from 'ws';

/** Proxies cut a socket that is silent for 30 to 60 seconds, and some never notice a dead one. */
const pingMilliseconds = 20_000;

export function keepAlive(socket: WebSocket): void {
  let answered = true;
  const timer = setInterval(() => {
    if (!answered) return socket.terminate();
    answered = false;
    socket.ping();
  }, pingMilliseconds);
  socket.on('pong', () => (answered = true));
  socket.once('close', () => clearInterval(timer));
}

export function closedSignal(socket: WebSocket): AbortSignal {
  if (socket.readyState === socket.CLOSED) return AbortSignal.abort();
  const closed = new AbortController();
  socket.once('close', () => closed.abort());
  return closed.signal;
}
