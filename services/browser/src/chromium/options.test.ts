import { expect, test } from 'vitest';
import { chromiumFlags } from './options.ts';

const flagsWith = (mebibytes: number) =>
  chromiumFlags({ profile: '/tmp/p', proxy: 'socks5://127.0.0.1:1', sandbox: true, sharedMemory: mebibytes * 2 ** 20 });

test('Chromium uses /dev/shm only where it is large enough', () => {
  expect(flagsWith(64)).toContain('--disable-dev-shm-usage');
  expect(flagsWith(512)).not.toContain('--disable-dev-shm-usage');
});
