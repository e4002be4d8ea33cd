import { existsSync } from 'node:fs';
import { build } from 'esbuild';

const page = 'services/browser/src/page/index.ts';
if (existsSync(page)) {
  await build({ entryPoints: [page], outfile: 'services/browser/dist/page.js', bundle: true, format: 'iife' });
}
