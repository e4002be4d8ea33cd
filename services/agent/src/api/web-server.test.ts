import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { createWebServer } from './web-server.ts';

const folder = await mkdtemp(join(tmpdir(), 'wl-web-'));
for (const path of ['session/index.html', '404.html', '_next/static/a1.js']) {
  await mkdir(dirname(join(folder, path)), { recursive: true });
  await writeFile(join(folder, path), path);
}
const server = await createWebServer(folder, new AbortController().signal);
afterAll(() => rm(folder, { recursive: true }));

const get = (url: string) => server.inject({ url, headers: { accept: 'text/html' } });

test('a page cannot be framed, and is asked for afresh', async () => {
  const { body, headers } = await get('/session/?id=a');
  expect(body).toBe('session/index.html');
  expect(headers).toMatchObject({ 'x-frame-options': 'DENY', 'cache-control': 'public, max-age=0' });
});

test('a path without its slash is redirected with its query', async () => {
  expect((await get('/session?id=a')).headers.location).toBe('/session/?id=a');
});

test('a hashed file is kept for a year, but not its absence', async () => {
  expect((await get('/_next/static/a1.js')).headers['cache-control']).toContain('max-age=31536000');
  const missing = await get('/_next/static/b2.js');
  expect(missing).toMatchObject({ statusCode: 404, body: '404.html' });
  expect(missing.headers['cache-control']).not.toContain('31536000');
});
