import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { expect, test } from 'vitest';
import { isReachable, judgeEnforcement } from './enforcement.ts';

test('a port is reachable only while something accepts connections there', async () => {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  expect(await isReachable('127.0.0.1', port)).toBe(true);
  await once(server.close(), 'close');
  expect(await isReachable('127.0.0.1', port)).toBe(false);
});

test('the policy counts as enforced only when both connections were stopped', () => {
  expect(judgeEnforcement({ browser: false, web: false }).enforced).toBe(true);
  expect(judgeEnforcement({ browser: true, web: false })).toEqual({
    enforced: false,
    report: expect.stringContaining('reached a browser pod.'),
  });
  expect(judgeEnforcement({ browser: false, web: true })).toEqual({
    enforced: false,
    report: expect.stringContaining('egress rules'),
  });
});
