import { globSync } from 'node:fs';
import { join } from 'node:path';
import { build } from '../scripts/build/build.ts';
import { ensureInstalled } from '../services/cli/src/system/install.ts';
import { browserPackages } from '../services/cli/src/system/packages.ts';

/** Installs and builds what every measure needs, and imports each module in one of the benchmark's folders. */
export async function prepare<Module>(folder: string): Promise<Module[]> {
  await ensureInstalled(browserPackages(process.env.WL_CHROMIUM_PATH));
  await build('services');
  const files = globSync(join(import.meta.dirname, folder, '*.ts')).sort();
  return Promise.all(files.map((file) => import(file) as Promise<Module>));
}
