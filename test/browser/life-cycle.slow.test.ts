import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, readlinkSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { spawnPod, startPod, type Pod } from '../support/pod.ts';

const TMPDIR = mkdtempSync(join(tmpdir(), 'wl-test-'));
afterAll(() => rmSync(TMPDIR, { recursive: true }));

function processes() {
  return execFileSync('ps', ['-eo', 'pid=,ppid=,stat=,comm='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .map(([pid, parent, state, name]) => ({ pid: Number(pid), parent: Number(parent), state: state!, name }))
    .filter(({ state }) => !state.startsWith('Z'));
}

function familyOf(pid: number, all = processes()): ReturnType<typeof processes> {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...familyOf(child.pid, all)]);
}

function listeningPorts(pids: number[]) {
  const links = pids.flatMap((pid) =>
    readdirSync(`/proc/${pid}/fd`).flatMap((descriptor) => {
      try {
        return readlinkSync(`/proc/${pid}/fd/${descriptor}`);
      } catch {
        return [];
      }
    }),
  );
  return readdirSync('/proc/net')
    .filter((table) => /^tcp6?$/.test(table))
    .flatMap((table) => readFileSync(`/proc/net/${table}`, 'utf8').split('\n'))
    .map((line) => line.trim().split(/\s+/))
    .filter((fields) => fields[3] === '0A' && links.includes(`socket:[${fields[9]}]`))
    .map((fields) => parseInt(fields[1]!.split(':')[1]!, 16));
}

const lastLine = (text: string) => text.trim().split('\n').at(-1);
const killChild = (name: string) => (pod: Pod) =>
  process.kill(familyOf(pod.child.pid!).find((each) => each.name === name)!.pid, 'SIGKILL');

test.each<[string, (pod: Pod) => unknown, number | null, string?]>([
  ['SIGTERM', (pod) => pod.child.kill('SIGTERM'), 0],
  ['its input closing', (pod) => pod.child.stdin.end(), 0],
  ['SIGKILL', (pod) => pod.child.kill('SIGKILL'), null],
  ['losing Chromium', killChild('chromium'), 1, 'chromium ended by SIGKILL'],
])('it listens on one port, and leaves no process or file after %s', async (_, end, code, reason = '') => {
  const pod = await startPod({ TMPDIR });
  const family = familyOf(pod.child.pid!);
  expect(family.map(({ name }) => name)).toEqual(expect.arrayContaining(['Xvfb', 'openbox', 'X0tigervnc', 'chromium']));
  const children = family.filter(({ parent }) => parent === pod.child.pid).map(({ pid }) => pid);
  expect(listeningPorts([pod.child.pid!, ...children])).toEqual([pod.port]);

  end(pod);
  expect(await pod.exited).toBe(code);
  expect(lastLine(pod.stderr())).toContain(reason);
  await expect.poll(() => processes().filter(({ pid }) => family.some((each) => each.pid === pid))).toEqual([]);
  await expect.poll(() => readdirSync(TMPDIR)).toEqual([]);
});

test.each([
  [{ WL_CHROMIUM_PATH: '/nowhere/chromium' }, '/nowhere/chromium could not be run. Is it installed?'],
  [{ WL_POD_PUBLIC_KEY: 'AAAA' }, 'WL_POD_PUBLIC_KEY is wrong'],
])('with %j it does not start, and its last line says why', async (env, reason) => {
  const pod = spawnPod({ TMPDIR, ...env });
  expect(await pod.exited).toBe(1);
  expect(lastLine(pod.stderr())).toContain(reason);
  expect(readdirSync(TMPDIR)).toEqual([]);
});
