import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { hasPrograms } from '../support/programs.ts';
import { containersOf, render, root } from './render.ts';

const text = (path: string) => readFileSync(join(root, path), 'utf8');
const skaffold = parse(text('skaffold.yaml'));

const schemaPath = process.env.WL_TEST_SKAFFOLD_SCHEMA;
if (!schemaPath) process.stderr.write("Left out: Skaffold's schema, because WL_TEST_SKAFFOLD_SCHEMA is not set.\n");

test.runIf(schemaPath)("skaffold.yaml fits Skaffold's schema", () => {
  const validate = new Ajv({ strict: false }).compile(JSON.parse(readFileSync(schemaPath!, 'utf8')));
  validate(skaffold);
  expect(validate.errors).toBeNull();
  expect(validate({ ...skaffold, deploy: { helm: { release: [] } } })).toBe(false);
});

test("Skaffold builds the Dockerfile's targets", () => {
  for (const { docker } of skaffold.build.artifacts) expect(text('Dockerfile')).toContain(` AS ${docker.target}\n`);
});

test("kind publishes Traefik's node port at the address that the script prints", () => {
  const [{ containerPort, hostPort }] = parse(text('k8s/kind.yaml')).nodes[0].extraPortMappings;
  expect(containerPort).toBe(parse(text('k8s/traefik-values.yaml')).ports.web.nodePort);
  expect(text('k8s/up.sh')).toContain(`http://localhost:${hostPort} `);
});

describe.runIf(hasPrograms("The chart with Skaffold's values", 'helm'))("with Skaffold's values", () => {
  test('every pod runs the image that was just built', async () => {
    // On kind, Skaffold tags an image with its id.
    const tagOf = (target: string) => Buffer.from(target).toString('hex').padEnd(64, 'f');
    const variables = new Map<string, string>(
      skaffold.build.artifacts.flatMap(({ image, docker }: any) => [
        [`IMAGE_REPO_${image.replace(/[/.:-]/g, '_')}`, image],
        [`IMAGE_TAG_${image.replace(/[/.:-]/g, '_')}`, tagOf(docker.target)],
      ]),
    );
    const expand = (template: string) =>
      template.replace(/{{\.(\w+)}}/g, (_, name) => variables.get(name) ?? '<no value>');
    const [release] = skaffold.deploy.helm.releases;
    const { pods, env, all } = await render({}, [
      release.name,
      release.chartPath,
      `--namespace=${release.namespace}`,
      ...release.valuesFiles.map((file: string) => `--values=${file}`),
      ...Object.entries<string>(release.setValueTemplates).map(([key, value]) => `--set=${key}=${expand(value)}`),
    ]);

    const built = (target: string) => `watch-and-learn/${target}:${tagOf(target)}`;
    const images = Object.entries(pods).map(([name, pod]) => [name, containersOf(pod).map(({ image }) => image)]);
    expect(Object.fromEntries(images)).toEqual({
      agent: [built('operator'), built('agent')],
      browser: [built('browser')],
      operator: [built('operator')],
      web: [built('web')],
      install: [built('operator')],
      test: [built('operator')],
      mongodb: ['mongo:8'],
      redis: ['redis:8'],
    });
    expect(all('Ingress')).toHaveLength(1);
    expect(text('k8s/up.sh')).toContain(
      `--namespace ${release.namespace} get secret ${env('install').GENERATED_SECRET} `,
    );
  });
});
