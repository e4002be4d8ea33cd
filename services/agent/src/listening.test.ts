import { expect, test } from 'vitest';
import { localUrl, privateNetworksOpen } from './listening.ts';

test.each([
  ['127.0.0.1', undefined, true],
  ['::1', undefined, true],
  ['0.0.0.0', undefined, false],
  ['::', undefined, false],
  ['127.0.0.1', 'https://watch.example.com', false],
])('listening on %s with public URL %s: private networks open is %s', (address, WL_PUBLIC_URL, open) => {
  expect(privateNetworksOpen({ WL_PUBLIC_URL }, { address })).toBe(open);
});

test('the local address is one that can be dialled', () => {
  expect(localUrl({ address: '0.0.0.0', port: 1 })).toBe('http://127.0.0.1:1');
  expect(localUrl({ address: '::1', port: 1 })).toBe('http://[::1]:1');
});
