/** Writes that are no HTTP requests. They are noted as if they were, so that one set of rules judges all three. */
import type { CDPSession, Page } from 'playwright-core';
import { jsonIn, verdictOf } from './answers.ts';
import { type Exchange, longestAnswer, socketMethod, storageMethod, unansweredStatus } from './happenings.ts';

export interface WriteNotes {
  begin(method: string, url: string, body: string): Exchange;
  changed(): void;
}

const housekeeping = /^\W*\d*\W*$|^.{0,60}\b(ping|pong|heartbeat|hb|(un)?subscribe|presence|typing|cursor)\b/is;
/** A server may acknowledge a message first and refuse it next. */
const repliesWithin = 3000;

/** A page answers its server's own questions at once, under the question's id. */
const questionLasts = 2000;

function idOf(message: string): unknown {
  const json = jsonIn(message);
  return typeof json === 'object' && json !== null && 'id' in json ? json.id : undefined;
}

export function followSockets(page: Page, notes: WriteNotes): void {
  page.on('websocket', (socket) => {
    let last: Exchange | undefined;
    let questions: { id: unknown; time: number }[] = [];
    socket.on('framesent', ({ payload }) => {
      const body = payload.toString();
      if (body.length < 100 && housekeeping.test(body)) return;
      const id = body.length > longestAnswer ? undefined : idOf(body);
      if (questions.some((each) => each.id === id && Date.now() - each.time < questionLasts)) return;
      last = notes.begin(socketMethod, socket.url(), body);
      Object.assign(last, { status: unansweredStatus, endedAt: last.time });
    });
    socket.on('framereceived', ({ payload }) => {
      const answer = payload.length > longestAnswer ? '' : payload.toString();
      const id = idOf(answer);
      if (id !== undefined && id !== idOf(last?.body ?? ''))
        questions = [...questions.slice(-20), { id, time: Date.now() }];
      if (!last || (answer.length < 100 && housekeeping.test(answer))) return;
      if (last.status === unansweredStatus) Object.assign(last, { status: 200, endedAt: Date.now() });
      if (last.verdict?.objections.length || Date.now() - (last.endedAt ?? 0) > repliesWithin) return;
      last.verdict = verdictOf(answer, last.body);
      notes.changed();
    });
    socket.on('close', () => {
      if (last?.status === unansweredStatus) last.error = 'the connection closed';
    });
  });
}

export function followStorage(session: CDPSession, notes: WriteNotes): void {
  const note = (event: {
    storageId: { securityOrigin?: string; isLocalStorage: boolean };
    newValue?: string;
  }): void => {
    const { securityOrigin, isLocalStorage } = event.storageId;
    if (!isLocalStorage || !securityOrigin) return;
    const write = notes.begin(storageMethod, securityOrigin, event.newValue ?? '');
    Object.assign(write, { status: 200, endedAt: write.time });
  };
  session.on('DOMStorage.domStorageItemAdded', note);
  session.on('DOMStorage.domStorageItemUpdated', note);
  session.on('DOMStorage.domStorageItemRemoved', note);
  session.send('DOMStorage.enable').catch(() => undefined);
}
