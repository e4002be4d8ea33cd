import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'prettier';
import { root } from '../root.js';
import { chartFiles } from './chart.ts';
import { crd } from './crd.ts';
import { envExample, settingsPage } from './settings.ts';

/** Each generated file's text, by its path from the root. */
export async function generatedFiles(): Promise<Record<string, string>> {
  return {
    '.env.example': envExample(),
    'charts/watch-and-learn/generated/crd.yaml': await format(crd(), {
      parser: 'yaml',
      singleQuote: true,
      printWidth: 120,
    }),
    'docs/settings.md': await format(settingsPage(), { parser: 'markdown' }),
    ...(await chartFiles()),
  };
}

export async function staleFiles(): Promise<string[]> {
  return Object.entries(await generatedFiles())
    .filter(([path, text]) => !existsSync(join(root, path)) || readFileSync(join(root, path), 'utf8') !== text)
    .map(([path]) => `${path} is out of date. Run npm run generate.`);
}
