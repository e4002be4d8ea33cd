import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, createServer as createTcpServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { cli, launch, onTerminal, run } from './command.ts';
import { startService } from './service.ts';

const pages = {
  '/': '<title>Home</title><button onclick="fetch(`/posted`, {method: `POST`, body: `pressed`})">Press</button>',
  '/odd': '<title>Odd \x1b]0;owned\x07\x1b[2Jtitle</title><a href="/">Odd \x1b]0;owned\x07\x1b[2Jlink</a>',
  '/login':
    '<form method="post" action="/posted"><label>Password <input name="p" type="password"></label><button>Enter</button>',
  '/posted': '<title>Thanks</title>Thanks',
};
const posted: string[] = [];
const server = createServer(async (request, response) => {
  if (request.method === 'POST') posted.push(await text(request));
  if (request.url !== '/never') response.writeHead(200, { 'content-type': 'text/html' }).end(pages[request.url]);
});

let site: string;
let service: Awaited<ReturnType<typeof startService>>;
let sessionId: string;
const cleanUps = [];

beforeAll(async () => {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  site = `http://127.0.0.1:${server.address().port}`;
  service = await startService([...cli, 'start'], { onFinished: (cleanUp) => cleanUps.unshift(cleanUp) });
  sessionId = (await service.api('POST', '/sessions?wait=50', {})).id;
});

afterAll(async () => {
  server.close().closeAllConnections();
  for (const cleanUp of cleanUps) await cleanUp();
});

const beside = () => ({ env: { WL_DATA_DIR: service.data } });
const joining = () => [...cli, 'chat', '--session', sessionId];

async function say(text: string) {
  const sent = await service.api('POST', `/sessions/${sessionId}/messages`, { text });
  return service.api('GET', `/runs/${sent.id}?wait=50`);
}

test('piped lines run in order in a session of its own, which ends on exit', async () => {
  const input = `Go to ${site}/\n\nClick Press\nexit\nClick Press\n`;
  const { code, output } = await run([...cli, 'chat'], { ...beside(), input });

  expect(output).toMatch(/> Go to .*\n {2}✓ [^]*> Click Press\n {2}✓ .*Press[^]*\[succeeded, command, no model call\]/);
  expect(code).toBe(0);
  expect(posted.splice(0)).toEqual(['pressed']);
  const [, id] = /Watch at \S+\?id=(\S+)/.exec(output);
  expect((await service.api('GET', `/sessions/${id}`)).status).toBe('ended');
});

test('a failed or refused message sets the exit code and stops nothing; a joined session stays open', async () => {
  const input = `Write me a poem\n${'x'.repeat(20_001)}\nGo to ${site}/`;
  const { code, output } = await run(joining(), { ...beside(), input });

  expect(output).toMatch(/GEMINI_API_KEY[^]*\[failed[^]*Refused: [^]*\[succeeded/);
  expect(code).toBe(1);
  expect((await service.api('GET', `/sessions/${sessionId}`)).status).toBe('ready');
});

test("a page's control characters do not reach the terminal", async () => {
  const chat = launch(joining(), beside());
  chat.child.stdin.end(`Go to ${site}/odd and click the first link\n`);
  expect((await chat.ended).output).toMatch(/✓ Click.*Odd.*link/);
  expect(chat.rawOutput()).not.toContain('\x1b]');
  expect(chat.rawOutput()).not.toContain('\x1b[2J');
});

test('a wrong token and an unknown session are each named', async () => {
  expect(await run([...joining(), '--token', 'wrong'], beside())).toEqual({
    code: 1,
    output: expect.stringContaining('does not accept this token'),
  });
  expect(await run([...cli, 'chat', '--session', '../me'], beside())).toEqual({
    code: 1,
    output: expect.stringMatching(/no .*session/i),
  });
});

test('steps show as they happen, even after the socket was cut, and Ctrl-C stops the run but not the chat', async () => {
  let sockets = 0;
  const proxy = createTcpServer((client) => {
    const upstream = connect(Number(new URL(service.url).port), '127.0.0.1');
    client.once('data', (head) => {
      if (head.includes('/events') && ++sockets === 1) client.destroy();
    });
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ]) {
      from.on('error', () => {}).on('close', () => to.destroy());
      from.pipe(to);
    }
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());

  const chat = launch(onTerminal([...joining(), '--url', `http://127.0.0.1:${proxy.address().port}`]), beside());
  await chat.shows(/> $/);
  chat.type(`Go to ${site}/ then go to ${site}/never\r`);
  await chat.shows(/✓ [^]*… .*never/);
  expect(sockets).toBe(2);

  chat.type('\x03');
  await chat.shows(/\[stopped[^]*> $/);
  chat.type('exit\r');
  expect((await chat.ended).code).toBe(0);
});

test('a secret that a run waits for is typed unseen, or given elsewhere', async () => {
  await say(`Go to ${site}/login`);
  await service.api('POST', `/sessions/${sessionId}/recording`);
  await say("Type 'taught' into the password field and click Enter");
  await service.api('POST', `/sessions/${sessionId}/recording/save`, { description: 'Unlock the door' });
  posted.length = 0;

  const chat = launch(onTerminal(joining()), beside());
  await chat.shows(/> $/);
  chat.type('Unlock the door\r');
  await chat.shows(/stays hidden[^]*\? $/);
  chat.type('sesame\r');
  await chat.shows(/\[succeeded, routine[^]*> $/);

  // The up arrow recalls the message, not the secret.
  chat.type('\x1b[A\r');
  await chat.shows(/stays hidden[^]*\? $/);
  chat.type('half-typed');
  const { activeRunId } = await service.api('GET', `/sessions/${sessionId}`);
  await service.api('POST', `/runs/${activeRunId}/resume`, { text: 'elsewhere' });
  await chat.shows(/\[succeeded, routine[^]*> $/);

  chat.type('\x04');
  expect((await chat.ended).code).toBe(0);
  expect(posted).toEqual(['p=sesame', 'p=elsewhere']);
  expect(chat.output()).not.toMatch(/sesame|half-typed/);
});

test('it leaves, and says why, when the session ends under it', async () => {
  const chat = launch(joining(), beside());
  await chat.shows(/Watch at/);
  await service.api('DELETE', `/sessions/${sessionId}`);
  expect(await chat.ended).toEqual({ code: 1, output: expect.stringContaining('The session has ended.') });
});
