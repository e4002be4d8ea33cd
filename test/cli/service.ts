import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { livingProcesses, processTrees, readProcessFile } from '../../bench/processes.ts';
import { launch, temporaryFolder } from './command.ts';

/** Runs a command that starts the product, and waits for its sign-in link. */
export async function startService(
  command: string[],
  { cwd, env, onFinished, data = temporaryFolder(onFinished), timeout } = {},
) {
  const started = launch(command, {
    cwd,
    onFinished,
    env: { WL_PORT: '0', WL_DATA_DIR: data, WL_WARM_BROWSERS: '0', ...env },
  });
  const [, url, signInLink] = await started.shows(/running at (\S+)\s+Sign in: (\S+)\n/, timeout);
  const token = readFileSync(join(data, 'admin-token'), 'utf8').trim();

  async function api(method: string, path: string, body?: object) {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization: `Bearer ${token}`, ...(body && { 'content-type': 'application/json' }) },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    expect(response.ok, text).toBe(true);
    return text && JSON.parse(text);
  }

  return { ...started, url, signInLink, token, data, api };
}

/** The processes under one, as they are now. */
export function snapshotTree(pid: number) {
  const tree = processTrees([pid]).map((each) => ({ ...each, command: readProcessFile(each.pid, 'cmdline') }));
  return {
    names: tree.map(({ name }) => name),
    /** The innermost, since a launcher's command line may name what it launches. */
    pidOf: (file: string) => tree.findLast(({ command }) => command.includes(file)).pid,
    survivors: () => livingProcesses().filter((living) => tree.some((each) => each.pid === living.pid)),
  };
}
