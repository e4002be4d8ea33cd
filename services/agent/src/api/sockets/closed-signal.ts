import type { WebSocket } from 'ws';

export function closedSignal(socket: WebSocket): AbortSignal {
  if (socket.readyState === socket.CLOSED) return AbortSignal.abort();
  const closed = new AbortController();
  socket.once('close', () => closed.abort());
  return closed.signal;
}
