import { mayReconnect, type SessionEvent } from '@watch-and-learn/contracts';
import { WebSocket } from 'ws';
import { path } from './api.ts';
import type { Connection } from './connect.ts';

const retryMs = { first: 100, longest: 5_000 };
/** The service pings every 20 s, so a socket that is silent for longer than this is dead. */
const silenceMs = 50_000;

/** Hands over each of a session's events once and in order, across reconnects, until the signal aborts. */
export function followEvents(
  { url, token }: Connection,
  sessionId: string,
  signal: AbortSignal,
  onEvent: (event: SessionEvent) => void,
): void {
  let lastSeq = 0;
  let failures = 0;

  function open(): void {
    if (signal.aborted) return;
    const socket = new WebSocket(url + path`/api/v1/sessions/${sessionId}/events?after=${String(lastSeq)}`, {
      headers: { authorization: `Bearer ${token}` },
    });
    const drop = (): void => socket.terminate();
    const silence = setTimeout(drop, silenceMs);
    signal.addEventListener('abort', drop);

    socket.on('ping', () => silence.refresh());
    socket.on('message', (data: Buffer) => {
      silence.refresh();
      failures = 0;
      const event = JSON.parse(data.toString()) as SessionEvent;
      lastSeq = event.seq;
      if (!signal.aborted) onEvent(event);
    });
    // A close follows every error.
    socket.on('error', () => {});
    socket.on('close', (code) => {
      clearTimeout(silence);
      signal.removeEventListener('abort', drop);
      if (mayReconnect(code)) setTimeout(open, Math.min(retryMs.first * 2 ** failures++, retryMs.longest)).unref();
    });
  }

  open();
}
