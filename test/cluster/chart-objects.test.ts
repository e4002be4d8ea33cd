import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { everything, render, root } from '../chart/render.ts';
import { namespace } from './support/environment.ts';
import { here } from './support/kubectl.ts';

function dryRun(source: string, input?: object) {
  const args = [...here, 'create', '--dry-run=server', '--warnings-as-errors', `--filename=${source}`];
  return spawnSync('kubectl', args, { cwd: root, input: JSON.stringify(input), encoding: 'utf8' });
}

test("the API server accepts the chart's objects with every option on", async () => {
  const args = ['dry-run', 'charts/watch-and-learn', `--namespace=${namespace}`, '--set=crds.install=false'];
  const { objects, pods } = await render(everything, args);
  // A bare pod would need its account and classes to exist.
  const asTemplate = (name: string) => ({
    apiVersion: 'v1',
    kind: 'PodTemplate',
    metadata: { name },
    template: { spec: pods[name].spec },
  });
  const items = [...objects.filter(({ kind }) => kind !== 'Pod'), asTemplate('browser'), asTemplate('test')];
  expect(dryRun('-', { apiVersion: 'v1', kind: 'List', items })).toMatchObject({ stderr: '', status: 0 });
});

test('the API server accepts the sample sessions', () => {
  expect(dryRun('k8s/samples')).toMatchObject({ stderr: '', status: 0 });
});
