import { once } from 'node:events';
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { openSqliteStore } from '../../services/agent/src/store/sqlite-store.ts';
import { startInstallation } from '../accounts/installation.ts';
import { cli, launch, onTerminal, run, runJson, temporaryFolder } from './command.ts';

const cleanUps = [];
const store = openSqliteStore(
  join(
    temporaryFolder((cleanUp) => cleanUps.push(cleanUp)),
    'store.sqlite',
  ),
);
const installation = await startInstallation(store);
const { url } = installation;
afterAll(async () => {
  await installation.stop();
  for (const cleanUp of cleanUps) await cleanUp();
});

async function newUser(...wordings: string[]) {
  const user = await installation.addUser();
  const routines = [];
  for (const wording of wordings) routines.push(await installation.addRoutine(user.id, wording));
  const options = { cwd: temporaryFolder(), env: { WL_URL: url, WL_TOKEN: user.token } };
  return { ...user, routines, options, ask: (...args: string[]) => runJson(args, options) };
}

const failure = (code: number, name: string, words: string) => ({
  code,
  json: { error: { code: name, message: expect.stringContaining(words) } },
});

test('a login is checked, kept for the user alone, used and forgotten', async () => {
  const { token, email } = await installation.addUser();
  const env = { XDG_CONFIG_HOME: temporaryFolder() };
  const file = join(env.XDG_CONFIG_HOME, 'watch-and-learn/login.json');

  const login = await runJson(['login', `${url}/routines/`], { env, input: `${token}\n` });
  expect(login).toMatchObject({ code: 0, json: { url, user: { email }, file } });
  expect(login.output).not.toContain(token);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await runJson(['login', url], { env, input: 'wrong' })).toMatchObject(failure(5, 'unauthenticated', url));
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({ formatVersion: 1, url, token });
  expect(await runJson(['routines'], { env })).toMatchObject({ code: 0, json: { items: [] } });

  writeFileSync(file, JSON.stringify({ formatVersion: 2, url, token }));
  expect(await runJson(['routines'], { env })).toMatchObject(failure(2, 'usage', 'newer release'));
  expect(await runJson(['logout'], { env })).toMatchObject({ code: 0, json: { removed: true } });
  expect(await runJson(['routines'], { env })).toMatchObject(failure(4, 'unreachable', 'Start Watch and Learn'));
});

test('at a terminal the token is typed unseen', async () => {
  const { token, email } = await installation.addUser();
  const login = launch(onTerminal([...cli, 'login', url]));
  await login.shows(/stays hidden\): $/);
  login.type(`${token}\r`);
  expect(await login.ended).toEqual({ code: 0, output: expect.stringContaining(email) });
  expect(login.output()).not.toContain(token);
});

test('a routine is found by its id or by words that fit no other', async () => {
  const { ask, routines, options } = await newUser('Greet {name}', 'Greet {name} \x1b]0;title\x07warmly');
  const [plain, warm] = routines;

  expect((await ask('routines', 'search', 'warmly')).json.items).toMatchObject([{ id: warm.id }]);
  expect((await ask('routines', 'show', 'greet  ADA')).json.id).toBe(plain.id);
  expect(await ask('run', 'greet', 'name=Bo')).toMatchObject(failure(2, 'ambiguous_routine', warm.id));

  const shown = launch([...cli, 'routines', 'show', warm.id], options);
  expect((await shown.ended).output).toMatch(/Parameters\n +name +text +required[^]*Steps\n +1\. +Open/);
  expect(shown.rawOutput()).not.toContain('\x1b');

  expect(await ask('routines', 'delete', 'warmly')).toMatchObject(failure(2, 'usage', '--yes'));
  expect(await ask('routines', 'delete', 'warmly', '--yes')).toMatchObject({ code: 0, json: { id: warm.id } });
  expect(await ask('routines', 'show', warm.id)).toMatchObject(failure(2, 'not_found', 'No routine'));
});

test('bad input exits with 2, and nothing has run', async () => {
  const { ask, api, options } = await newUser('Greet {name}');
  writeFileSync(join(options.cwd, 'rows.csv'), 'Town;Size\nOslo;3\n');
  mkdirSync(join(options.cwd, 'folder.csv'));

  expect(await ask('run', 'greet')).toMatchObject(failure(2, 'invalid_arguments', 'Missing arguments: name'));
  expect(await ask('run', 'greet', '--from-env', 'name=UNSET')).toMatchObject(failure(2, 'usage', 'not set'));
  expect(await ask('run', 'greet', '--wrong')).toMatchObject(failure(2, 'usage', 'unknown option'));
  expect(await ask('batch', 'greet', 'rows.csv')).toMatchObject(failure(2, 'invalid_arguments', 'is missing'));
  expect(await ask('batch', 'greet', 'folder.csv')).toMatchObject(failure(2, 'usage', 'not a file'));
  expect(await ask('batch', 'greet', 'rows.csv', '--results', './rows.csv')).toMatchObject(
    failure(2, 'usage', 'would replace'),
  );
  expect(await ask('import', 'rows.csv')).toMatchObject({ code: 2 });
  for (const kind of ['runs', 'batches']) expect((await api.call('GET', `/${kind}`)).items).toEqual([]);
});

test('an export is imported once, though the first reply is lost', async () => {
  const { ask, api, options } = await newUser();
  const recording = { title: 'Greet Ada', steps: [{ type: 'navigate', url: 'https://wiki.example.com/' }] };
  writeFileSync(join(options.cwd, 'recording.json'), JSON.stringify(recording));
  expect(await ask('import', 'recording.json')).toMatchObject({ code: 0 });
  expect(await ask('export', 'greet', '--out', 'a/greet.mjs')).toMatchObject({
    code: 0,
    json: { format: 'playwright' },
  });
  expect(readFileSync(join(options.cwd, 'a/greet.mjs'), 'utf8')).toContain('wiki.example.com');
  const exported = await run([...cli, 'export', 'greet'], options);

  const keys = [];
  const proxy = createServer((incoming, outgoing) => {
    const { method, headers } = incoming;
    const isLost = method === 'POST' && keys.push(headers['idempotency-key']) === 1;
    const onward = request(url + incoming.url, { method, headers }, (reply) =>
      isLost ? outgoing.destroy() : reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(onward);
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());

  const through = ['--url', `http://127.0.0.1:${proxy.address().port}`];
  const imported = await runJson(['import', '-', ...through], { ...options, input: exported.output });
  expect(imported).toMatchObject({ code: 0, json: { description: 'Greet Ada' } });
  expect(keys).toEqual([expect.any(String), keys[0]]);
  expect((await api.call('GET', '/routines')).items).toHaveLength(2);
});

test('live sessions are listed, and the others on request', async () => {
  const { ask, id } = await newUser();
  const ended = await installation.addSession(id, { status: 'ended', closed: true });
  const live = await installation.addSession(id);
  const ids = async (...more: string[]) => (await ask('sessions', ...more)).json.items.map((session) => session.id);

  expect(await ids()).toEqual([live.name]);
  expect((await ids('--all')).sort()).toEqual([live.name, ended.name].sort());
  expect(await ask('sessions', 'end', 'no-such')).toMatchObject({ code: 2, json: { error: { code: 'not_found' } } });
});

test('a backup reports in JSON too', async () => {
  expect(await runJson(['backup', 'file'])).toMatchObject(failure(1, 'failed', 'nothing to back up'));
});
