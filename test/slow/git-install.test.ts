import { execFileSync } from 'node:child_process';
import { cpSync, lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { root, run, temporaryFolder } from '../cli/command.ts';

/** Our own manifest's way of being prepared, around a program that needs no registry and no build. */
function smallRepository() {
  const folder = temporaryFolder();
  const { name, version, type, bundleDependencies } = manifest;
  const files = {
    'package.json': JSON.stringify({
      ...{ name, version, type, bundleDependencies },
      bin: { small: 'small.js' },
      scripts: { prepare: manifest.scripts.prepare },
      dependencies: { [bundleDependencies[0]]: '1.0.0' },
    }),
    [`node_modules/${bundleDependencies[0]}/package.json`]: JSON.stringify({
      name: bundleDependencies[0],
      version: '1.0.0',
    }),
    'small.js': '#!/usr/bin/env node\nconsole.log("installed");',
    'scripts/run.js': '',
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  for (const path of ['scripts/root.js', 'scripts/install'])
    cpSync(join(root, path), join(folder, path), { recursive: true });
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd: folder });
  git('init', '--quiet');
  git('add', '--force', '.');
  git('commit', '--quiet', '--no-gpg-sign', '--message', 'All');
  return folder;
}

test.each([
  ['a git URL leaves a copy', 'git+file://', false],
  ['a folder leaves the link that was asked for', '', true],
])('a global install from %s', async (_, scheme, isLink) => {
  const prefix = temporaryFolder();
  const installed = await run([
    'npm',
    'install',
    '--global',
    '--offline',
    '--prefix',
    prefix,
    scheme + smallRepository(),
  ]);
  expect(installed, installed.output).toMatchObject({ code: 0 });
  expect(lstatSync(join(prefix, 'lib/node_modules', manifest.name)).isSymbolicLink()).toBe(isLink);
  expect(await run([join(prefix, 'bin/small')])).toEqual({ code: 0, output: 'installed\n' });
});
