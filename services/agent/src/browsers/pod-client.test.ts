import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { decodeJwt } from 'jose';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PodClient } from './pod-client.ts';

test('however long a client is kept, the token that it sends has over 100 seconds left', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const secondsLeft: number[] = [];
  await using server = createServer((request, response) => {
    secondsLeft.push(decodeJwt(request.headers.authorization!.split(' ')[1]!).exp! - Date.now() / 1000);
    response.writeHead(204, { connection: 'close' }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const client = new PodClient({ url, uid: 'pod' }, generateKeyPairSync('ed25519').privateKey);

  for (let request = 0; request < 20; request++) {
    await client.endRecording();
    vi.advanceTimersByTime(7000);
  }
  expect(secondsLeft).toHaveLength(20);
  expect(Math.min(...secondsLeft)).toBeGreaterThan(100);
});
