import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { browserPackages } from '../../services/cli/src/system/packages.ts';
import { readWorkspaces } from '../check/workspaces.ts';
import { root } from '../root.js';

const dockerfile = readFileSync(join(root, 'Dockerfile'), 'utf8');

test('the images have the system packages that npm start installs', () => {
  const listed = /^ +(chromium .*) \\$/m.exec(dockerfile)![1].split(' ');
  expect(new Set(listed)).toEqual(new Set(browserPackages(undefined).map(({ name }) => name)));
});

test('the images install the packages of every workspace', () => {
  for (const { folder } of readWorkspaces()) expect(dockerfile).toContain(`COPY ${folder}/package.json ${folder}/`);
});
