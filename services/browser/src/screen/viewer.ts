import type { WebSocket } from '@fastify/websocket';
import type { Frame } from '../parts.ts';
import type { LiveScreen } from './live-screen.ts';

/** One frame at a time is on its way. A slow viewer misses those in between, and always gets the last. */
export function streamTo(socket: WebSocket, screen: LiveScreen): void {
  let sent: Frame | undefined;
  let sending = false;

  function sendLatest(): void {
    const frame = screen.latest;
    if (sending || !frame || frame === sent) return;
    sent = frame;
    sending = true;
    socket.send(frame.jpeg, (error) => {
      sending = false;
      if (!error) sendLatest();
    });
  }

  const release = screen.attend();
  screen.events.on('frame', sendLatest);
  socket.once('close', () => {
    screen.events.off('frame', sendLatest);
    release();
  });
  sendLatest();
}
