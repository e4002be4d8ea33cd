import type { SessionEvent } from '@watch-and-learn/contracts';
import { useEffect, useReducer, useState } from 'react';
import { path } from '../api/client.ts';
import { type Connection, keepSocket } from '../api/lasting-socket.ts';
import { applyEvent, emptyHistory, type History } from './history.ts';

/** Events that arrive together, as in a replay, are drawn together. */
const batchMs = 25;

export function useHistory(sessionId: string): { history: History; connection: Connection } {
  const [history, apply] = useReducer(
    (before: History, events: SessionEvent[]) => events.reduce(applyEvent, before),
    emptyHistory,
  );
  const [connection, setConnection] = useState<Connection>('connecting');

  useEffect(() => {
    const stop = new AbortController();
    const batch: SessionEvent[] = [];
    let lastSeq = 0;

    function receive({ data }: MessageEvent<string>): void {
      const event = JSON.parse(data) as SessionEvent;
      lastSeq = event.seq;
      if (batch.push(event) === 1) setTimeout(() => apply(batch.splice(0)), batchMs);
    }

    keepSocket(
      {
        route: () => path`/sessions/${sessionId}/events?after=${String(lastSeq)}`,
        attach: (socket) => socket.addEventListener('message', receive),
        onChange: setConnection,
      },
      stop.signal,
    );
    return (): void => stop.abort();
  }, [sessionId]);

  return { history, connection };
}
