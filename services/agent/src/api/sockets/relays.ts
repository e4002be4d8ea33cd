import { closeCodes, isSessionOver, keepAlive, mayReconnect, type StoredSession } from '@watch-and-learn/contracts';
import type { RawData, WebSocket } from 'ws';
import type { Services } from '../services.ts';
import { closedSignal } from './closed-signal.ts';

/** A client that gets no reason by then reconnects, and learns it that way. */
const reasonMilliseconds = 1500;

/** Ties the client's socket to one in the browser process, passing on why it closed. */
async function relay(
  { sessions, sessionRecords }: Services,
  client: WebSocket,
  session: StoredSession,
  path: string,
  connect: (browser: WebSocket) => void,
): Promise<void> {
  const gone = closedSignal(client);
  const pod = await sessions.pod(await sessionRecords.whenStarted(session.id, gone));
  if (gone.aborted) return;
  const browser = await pod.socket(path);
  const closed = new Promise<[number, Buffer]>((resolve) => browser.once('close', (...why) => resolve(why)));
  // `close` follows every error.
  browser.on('error', () => undefined);
  connect(browser);
  if (gone.aborted) browser.close();
  gone.addEventListener('abort', () => {
    // A paused socket would never read the other side's goodbye.
    browser.resume();
    browser.close();
  });

  // A pod that vanishes with its node says no goodbye.
  browser.once('open', () => keepAlive(browser));
  sessionRecords.whenOver(session.id, gone).then(
    (last) => isSessionOver(last) && browser.terminate(),
    () => browser.terminate(),
  );

  const [code, reason] = await closed;
  if (gone.aborted) return;
  client.resume();
  if (!mayReconnect(code)) return client.close(code, reason);
  const last = await sessionRecords.whenOver(session.id, AbortSignal.timeout(reasonMilliseconds));
  client.close(isSessionOver(last) ? closeCodes.sessionEnded : closeCodes.browserUnreachable);
}

/** A slow viewer skips to the newest frame. */
export function relayStream(services: Services, client: WebSocket, session: StoredSession): Promise<void> {
  let sending = false;
  let newest: RawData | undefined;
  const sendNewest = (): void => {
    const frame = newest;
    newest = undefined;
    sending = frame !== undefined;
    if (frame) client.send(frame, { binary: true }, sendNewest);
  };
  return relay(services, client, session, '/stream', (browser) => {
    browser.on('message', (frame) => {
      newest = frame;
      if (!sending) sendNewest();
    });
  });
}

/** RFB bytes cannot be dropped, so the sender waits for a slow receiver. */
function forward(from: WebSocket, to: WebSocket): void {
  from.on('message', (data) => {
    to.send(data, { binary: true }, () => from.resume());
    if (to.bufferedAmount > 0) from.pause();
  });
}

export function relayVnc(services: Services, client: WebSocket, session: StoredSession): Promise<void> {
  return relay(services, client, session, '/vnc', (browser) => {
    forward(browser, client);
    // In RFB the server speaks first, so the client has nothing to say before this.
    browser.once('open', () => forward(client, browser));
  });
}
