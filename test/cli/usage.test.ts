import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { cli, run, temporaryFolder } from './command.ts';

test('--version and --help answer', async () => {
  expect(await run([...cli, '--version'])).toEqual({ code: 0, output: `${manifest.version}\n` });
  expect(await run([...cli, '--help'])).toEqual({ code: 0, output: expect.stringMatching(/start[^]*chat/) });
});

test('an unknown command is a usage error', async () => {
  expect(await run([...cli, 'strat'])).toEqual({ code: 2, output: expect.stringContaining('Did you mean start?') });
});

test('wrong settings stop the start by name, and the environment wins over .env', async () => {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, '.env'), 'WL_PORT=eighty\nDEMO_ENABLED=perhaps\nGEMINI_API_KEY="two words"\n');
  expect(await run([...cli, 'start'], { cwd, env: { DEMO_ENABLED: 'false' } })).toEqual({
    code: 2,
    output:
      'WL_PORT is "eighty". Expected a port number from 0 to 65535.\n' +
      'GEMINI_API_KEY is wrong. Expected a key with no spaces.\n',
  });
});

test('a Chromium that is not there stops the start', async () => {
  const { code, output } = await run([...cli, 'start'], { env: { WL_CHROMIUM_PATH: temporaryFolder() } });
  expect(code).toBe(2);
  expect(output).toMatch(/^WL_CHROMIUM_PATH is ".*". Expected the path of a Chromium executable/);
});

test('chat says so when nothing has been started', async () => {
  expect(await run([...cli, 'chat'])).toEqual({ code: 1, output: expect.stringContaining('Start Watch and Learn') });
});

test('chat says so when something else answers, and when nothing does', async () => {
  const server = createServer((_, response) => response.end('<h1>Hello</h1>')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const chat = [...cli, 'chat', '--token', 'any', '--url', `http://127.0.0.1:${server.address().port}`];

  expect(await run(chat)).toEqual({ code: 1, output: expect.stringContaining('does not answer as Watch and Learn') });
  await server[Symbol.asyncDispose]();
  expect(await run(chat)).toEqual({ code: 1, output: expect.stringMatching(/Could not reach.*ECONNREFUSED/) });
});
