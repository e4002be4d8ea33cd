import { spawnSync } from 'node:child_process';
import { SettingsError } from '@watch-and-learn/contracts';
import { isExecutable, isOnPath } from './programs.ts';

export interface SystemPackage {
  /** Debian's name for it. */
  name: string;
  /** What is run from it. A package with no program, such as a font, is one that the product can start without. */
  program?: string;
}

const displayPackages: SystemPackage[] = [
  { name: 'xvfb', program: 'Xvfb' },
  { name: 'tigervnc-scraping-server', program: 'X0tigervnc' },
  { name: 'openbox', program: 'openbox' },
  { name: 'util-linux', program: 'setpriv' },
  { name: 'fonts-liberation' },
  { name: 'fonts-noto-cjk' },
  { name: 'fonts-noto-color-emoji' },
];

/** What a browser process needs, given the value of `WL_CHROMIUM_PATH`. */
export function browserPackages(chromiumPath: string | undefined): SystemPackage[] {
  if (!chromiumPath) return [{ name: 'chromium', program: 'chromium' }, ...displayPackages];
  if (isExecutable(chromiumPath)) return displayPackages;
  throw new SettingsError(
    `WL_CHROMIUM_PATH is ${JSON.stringify(chromiumPath)}. Expected the path of a Chromium executable.`,
  );
}

export function isMissing({ name, program }: SystemPackage): boolean {
  if (program) return !isOnPath(program);
  // Other systems name and place their fonts in their own ways.
  if (!isOnPath('dpkg-query')) return false;
  const query = spawnSync('dpkg-query', ['--show', '--showformat=${db:Status-Status}', name], { encoding: 'utf8' });
  return query.stdout !== 'installed';
}
