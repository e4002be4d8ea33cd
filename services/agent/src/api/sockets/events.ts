import { closeCodes, type SessionEvent, type StoredSession } from '@watch-and-learn/contracts';
import type { WebSocket } from 'ws';
import { readUntil } from '../../bus/read-until.ts';
import { topics } from '../../bus/topics.ts';
import type { Services } from '../services.ts';
import { closedSignal } from './closed-signal.ts';

const eventsPerRead = 200;
/** A replica can die between ending a session and closing it. */
const closingMilliseconds = 15_000;

function isClosed({ closed, endedAt }: StoredSession): boolean {
  return closed || (endedAt !== undefined && Date.now() - Date.parse(endedAt) > closingMilliseconds);
}

/** Always from the store, and no faster than the client reads, so history and news cannot interleave or pile up. */
export async function sendEvents(
  services: Services,
  socket: WebSocket,
  sessionKey: string,
  after: number,
): Promise<void> {
  const gone = closedSignal(socket);
  let sent = after;
  const read = async (): Promise<{ closed: boolean; unsent: SessionEvent[] }> => ({
    closed: isClosed(await services.sessionRecords.get(sessionKey)),
    unsent: await services.events.after(sessionKey, sent, eventsPerRead),
  });

  for (;;) {
    const { unsent } = await readUntil(
      services.bus,
      topics.session(sessionKey),
      read,
      (news) => news.closed || news.unsent.length > 0,
      gone,
    );
    if (gone.aborted) return;
    if (unsent.length === 0) return socket.close(closeCodes.sessionEnded, 'The session has ended.');
    for (const event of unsent) {
      await new Promise((resolve) => socket.send(JSON.stringify(event), resolve));
      sent = event.seq;
    }
  }
}
