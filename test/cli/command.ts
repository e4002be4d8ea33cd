import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, vi } from 'vitest';

export const root = resolve(import.meta.dirname, '../..');
export const cli = [process.execPath, join(root, 'bin/watch-and-learn.js')];

export function temporaryFolder(onFinished = onTestFinished) {
  const folder = mkdtempSync(join(tmpdir(), 'wl-cli-'));
  onFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** The same command on a terminal of its own. */
export function onTerminal(command: string[]) {
  const quoted = command.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(' ');
  return ['/usr/bin/script', '--quiet', '--return', '--command', `exec ${quoted}`, '/dev/null'];
}

interface Options {
  cwd?: string;
  env?: Record<string, string | undefined>;
  /** Takes the clean-up of a process that must outlive one test. */
  onFinished?: typeof onTestFinished;
}

/** Starts a command as a shell would, in its own process group, and with none of the developer's settings. */
export function launch([program, ...args]: string[], options: Options = {}) {
  const { env, onFinished = onTestFinished, cwd = temporaryFolder(onFinished) } = options;
  const inherited = Object.entries(process.env).filter(
    ([name]) =>
      name === 'WL_CHROMIUM_PATH' ||
      !/^(WL_|GEMINI_|GOOGLE_|OPENAI_|VOYAGE_|MONGODB_|REDIS_|DEMO_|NODE_ENV|VITEST)/.test(name),
  );
  const home = temporaryFolder(onFinished);
  const child = spawn(program, args, {
    cwd,
    env: {
      ...Object.fromEntries(inherited),
      SHELL: '/bin/sh',
      XDG_DATA_HOME: home,
      XDG_CONFIG_HOME: join(home, 'config'),
      ...env,
    },
    detached: true,
  });
  let raw = '';
  let seen = 0;
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (raw += text));
  let stdout = '';
  child.stdout.on('data', (text) => (stdout += text));
  const output = () => stripVTControlCharacters(raw).replaceAll('\r', '');
  let over = false;
  const ended = once(child, 'close').then(([code]) => {
    over = true;
    return { code, output: output() };
  });
  onFinished(async () => {
    child.kill('SIGTERM');
    // Tests of stopping assert on it themselves. This only tidies up, and names what would not go.
    const deadline = setTimeout(() => {
      const group = spawnSync('ps', ['-o', 'pid,stat,wchan,args', '--sid', String(child.pid)], { encoding: 'utf8' });
      console.error(`Still running 20 seconds after SIGTERM:\n${group.stdout}`);
      if (group.status === 0) process.kill(-child.pid, 'SIGKILL');
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
    }, 20_000);
    await ended;
    clearTimeout(deadline);
  });

  return {
    child,
    ended,
    output,
    rawOutput: () => raw,
    stdout: () => stdout,
    type: (text: string) => child.stdin.write(text),
    /** Waits for more output that matches, after what the last call matched. */
    async shows(pattern: RegExp, timeout = 40_000) {
      await vi.waitUntil(() => over || pattern.test(output().slice(seen)), { timeout }).catch(() => {});
      expect(output().slice(seen)).toMatch(pattern);
      const match = pattern.exec(output().slice(seen));
      seen += match.index + match[0].length;
      return match;
    },
  };
}

export function run(command: string[], { input = '', ...options }: Options & { input?: string } = {}) {
  const { child, ended } = launch(command, options);
  child.stdin.end(input);
  return ended;
}

/** With `--json`. All of standard output has to parse. */
export async function runJson(args: string[], { input = '', ...options }: Options & { input?: string } = {}) {
  const { child, ended, stdout } = launch([...cli, ...args, '--json'], options);
  child.stdin.end(input);
  const { code, output } = await ended;
  expect(stdout(), output).not.toBe('');
  return { code, output, json: JSON.parse(stdout()) };
}
