import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { launch, onTerminal, root, run, temporaryFolder } from './command.ts';

const fonts = ['fonts-liberation', 'fonts-noto-cjk', 'fonts-noto-color-emoji'];
const programs = ['chromium', 'Xvfb', 'X0tigervnc', 'openbox', 'setpriv'];

const standIns = {
  sudo: 'echo -n "sudo " >> "$PATH/calls"; exec "$@"',
  'dpkg-query': '[ -e "$PATH/$3" ] && echo -n installed',
  'apt-get': `echo "apt-get $*" >> "$PATH/calls"
    [ "$1" = install ] || exit 0
    [ -z "$APT_FAILS" ] || exit 100
    for name in ${[...programs, ...fonts].join(' ')}; do /bin/cp "$0" "$PATH/$name"; done`,
};

/** A machine whose PATH holds only what is listed, and the command that prepares a start on it. */
function machine({ uid, has, env = {} }: { uid: number; has: string[]; env?: Record<string, string> }) {
  const folder = temporaryFolder();
  for (const name of has) writeFileSync(join(folder, name), `#!/bin/sh\n${standIns[name] ?? ''}\n`, { mode: 0o755 });
  const script = `
    import { runCommand } from ${JSON.stringify(join(root, 'services/cli/src/command.ts'))};
    import { prepareToStart } from ${JSON.stringify(join(root, 'services/cli/src/start/start.ts'))};
    process.getuid = () => ${uid};
    await runCommand(prepareToStart);`;
  return {
    prepare: [process.execPath, '--input-type=module', '--eval', script],
    options: { env: { PATH: folder, WL_CHROMIUM_PATH: '', ...env } },
    calls: () => (existsSync(join(folder, 'calls')) ? readFileSync(join(folder, 'calls'), 'utf8') : ''),
  };
}

const debian = ['apt-get', 'dpkg-query', 'sudo', 'setpriv'];

test('root installs what is missing without asking, and only once', async () => {
  const { prepare, options, calls } = machine({ uid: 0, has: [...debian, 'openbox', 'fonts-noto-cjk'] });
  expect((await run(prepare, options)).code).toBe(0);
  expect(await run(prepare, options)).toEqual({ code: 0, output: '' });
  expect(calls()).toMatch(
    /^apt-get update\napt-get install .*=300 chromium xvfb tigervnc-scraping-server fonts-liberation fonts-noto-color-emoji\n$/,
  );
});

test('a Chromium named in the settings is not installed again', async () => {
  const { prepare, options, calls } = machine({ uid: 0, has: debian, env: { WL_CHROMIUM_PATH: '/bin/true' } });
  expect((await run(prepare, options)).code).toBe(0);
  expect(calls()).toContain('xvfb');
  expect(calls()).not.toContain('chromium');
});

test('a failed install stops the start', async () => {
  const { prepare, options } = machine({ uid: 0, has: debian, env: { APT_FAILS: 'yes' } });
  expect(await run(prepare, options)).toEqual({ code: 1, output: expect.stringContaining('ended with code 100') });
});

test.each([
  ['y', 0, /^sudo apt-get update\nsudo apt-get install /],
  ['n', 1, /^$/],
])('another user is shown the command and asked; the answer is %s', async (answer, code, expectedCalls) => {
  const { prepare, options, calls } = machine({ uid: 1000, has: debian });
  const terminal = launch(onTerminal(prepare), options);
  await terminal.shows(/sudo apt-get install .* chromium [^]*Run it now\?/);
  terminal.type(`${answer}\r`);
  expect((await terminal.ended).code).toBe(code);
  expect(calls()).toMatch(expectedCalls);
});

test('with no terminal to ask on, it says what to run', async () => {
  const { prepare, options, calls } = machine({ uid: 1000, has: debian });
  expect(await run(prepare, options)).toEqual({ code: 1, output: expect.stringContaining('sudo apt-get install') });
  expect(calls()).toBe('');
});

test('missing fonts are only a warning', async () => {
  const { prepare, options } = machine({ uid: 1000, has: [...debian, ...programs] });
  expect(await run(prepare, options)).toEqual({ code: 0, output: expect.stringContaining('Going on without them') });
});

test('a system with no apt is told which programs it lacks, and starts once it has them', async () => {
  const lacking = machine({ uid: 0, has: ['chromium', 'openbox', 'setpriv'] });
  expect(await run(lacking.prepare, lacking.options)).toEqual({
    code: 1,
    output: expect.stringContaining('these programs: Xvfb, X0tigervnc.'),
  });
  const complete = machine({ uid: 1000, has: programs });
  expect(await run(complete.prepare, complete.options)).toEqual({ code: 0, output: '' });
});
