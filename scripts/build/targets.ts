import { mkdir, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { build, type BuildOptions } from 'esbuild';
import { root } from '../root.js';
import { runTool } from '../tools.ts';

export interface Target {
  name: string;
  /** Only the images need `cluster`. */
  group: 'services' | 'web' | 'cluster';
  /** Globs, from the root, of all that the output is made from. */
  inputs: string[];
  output: string;
  build(): Promise<void>;
}

const sharedInputs = ['package-lock.json', 'tsconfig.base.json', 'scripts/build/*', 'services/contracts/src/**'];

export const pageBundle = {
  absWorkingDir: root,
  entryPoints: ['services/browser/src/page/index.ts'],
  outfile: 'services/browser/dist/page.js',
  bundle: true,
  format: 'iife',
  // Chromium copies and parses it for every document, which takes a millisecond for each 25 KB.
  minify: true,
} satisfies BuildOptions;

/** Renames each output into place, so that a running product never starts a browser from half a file. */
async function bundle(options: BuildOptions): Promise<void> {
  const { outputFiles } = await build({ ...options, write: false, logLevel: 'silent' });
  for (const { path, contents } of outputFiles) {
    const draft = `${path}.${process.pid}`;
    await mkdir(dirname(path), { recursive: true });
    await writeFile(draft, contents);
    await rename(draft, path);
  }
}

const nodeBundle = {
  absWorkingDir: root,
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node24',
  packages: 'external',
  // An installed package has no workspaces to import the contracts from.
  alias: { '@watch-and-learn/contracts': './services/contracts/src/index.ts' },
} satisfies BuildOptions;

function service(name: string): Target {
  const output = `services/${name}/dist/main.js`;
  return {
    name,
    group: 'services',
    inputs: [...sharedInputs, `services/${name}/{src,assets}/**`],
    output,
    build: () => bundle({ ...nodeBundle, entryPoints: [`services/${name}/src/main.ts`], outfile: output }),
  };
}

const operator: Target = {
  name: 'operator',
  group: 'cluster',
  inputs: [...sharedInputs, 'operator/src/**'],
  output: 'operator/dist/main.js',
  build: () =>
    bundle({
      ...nodeBundle,
      entryPoints: ['operator/src/main.ts', 'operator/src/install.ts'],
      outdir: 'operator/dist',
    }),
};

/** Holds its packages too, so that the web image needs none of the agent service's others. */
const webServer: Target = {
  name: 'web-server',
  group: 'cluster',
  inputs: [...sharedInputs, 'services/agent/src/**'],
  output: 'web/dist/server.js',
  build: () =>
    bundle({
      ...nodeBundle,
      entryPoints: ['services/agent/src/web-main.ts'],
      outfile: webServer.output,
      packages: 'bundle',
      external: ['@fastify/http-proxy'],
      banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
    }),
};

const page: Target = {
  name: 'page',
  group: 'services',
  inputs: [...sharedInputs, 'services/browser/src/**'],
  output: pageBundle.outfile,
  build: () => bundle(pageBundle),
};

const web: Target = {
  name: 'web',
  group: 'web',
  inputs: [...sharedInputs, 'web/*.{json,ts,mjs,js}', 'web/{src,public}/**'],
  output: 'web/out/index.html',
  async build(): Promise<void> {
    console.error('Building the UI…');
    await runTool('next', ['build'], {
      cwd: join(root, 'web'),
      env: { ...process.env, NODE_ENV: 'production' },
      // Standard output is left to `npm pack`, which prints its result there.
      stdio: ['ignore', process.stderr, process.stderr],
    });
  },
};

export const targets = [page, service('browser'), service('agent'), service('cli'), web, operator, webServer];
