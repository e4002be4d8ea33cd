import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession } from 'playwright-core';
import { jsonIn } from './answers.ts';
import { isWrite, longestAnswer } from './happenings.ts';

const looksAfter = [0, 30, 100];

/**
 * Tells of the JSON answers to a tab's writes. Playwright has a body only once the page has read it, and a page that
 * says "Saved" whatever the answer never does. Chromium's network service can keep a copy.
 */
export function followAnswers(
  session: CDPSession,
  hear: (request: { method: string; url: string }, answer: string) => void,
): void {
  const writes = new Map<string, { method: string; url: string }>();
  const read = async (requestId: string): Promise<void> => {
    const request = writes.get(requestId);
    for (const wait of request ? looksAfter : []) {
      await sleep(wait);
      const answer = await session.send('Network.getResponseBody', { requestId }).catch(() => undefined);
      if (request && answer && jsonIn(answer.body) !== undefined) return hear(request, answer.body);
    }
  };
  session.on('Network.requestWillBeSent', ({ requestId, type, request: { method, url } }) => {
    if ((type === 'Fetch' || type === 'XHR') && isWrite({ method })) writes.set(requestId, { method, url });
  });
  session.on(
    'Network.responseReceived',
    ({ requestId }) => void read(requestId).finally(() => writes.delete(requestId)),
  );
  session.on('Network.loadingFailed', ({ requestId }) => writes.delete(requestId));
  const sizes = { maxTotalBufferSize: 10 * longestAnswer, maxResourceBufferSize: longestAnswer, maxPostDataSize: 1 };
  session.send('Network.enable', { enableDurableMessages: true, ...sizes }).catch(() => undefined);
}
