import { once } from 'node:events';
import { accessSync, constants, existsSync, statfsSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, resolve } from 'node:path';
import { fileSize, type Finding, type Settings } from '@watch-and-learn/contracts';
import { announcedUrl, dataFolder } from '../api/connect.ts';
import { installAdvice } from '../system/install.ts';
import { browserPackages, isMissing } from '../system/packages.ts';

const scarceBytes = 2 ** 30;

export function checkNode(): Finding {
  const detail = `Node ${process.versions.node} on ${process.platform} ${process.arch}.`;
  if (process.platform === 'linux') return { status: 'ok', detail };
  const remedy = 'The browsers run on Linux only: use Docker or WSL 2, or log in to a service elsewhere.';
  return { status: 'fault', detail, remedy };
}

export function checkPrograms(settings: Settings): Finding {
  const wanted = browserPackages(settings.WL_CHROMIUM_PATH);
  const missing = wanted.filter(isMissing);
  if (missing.length === 0)
    return { status: 'ok', detail: `${wanted.flatMap(({ program }) => program ?? []).join(', ')}.` };
  return {
    status: missing.some(({ program }) => program) ? 'fault' : 'warning',
    detail: `These system packages are missing: ${missing.map(({ name }) => name).join(', ')}.`,
    remedy: installAdvice(missing),
  };
}

/** It makes nothing: for a folder that is yet to come, it looks at the nearest one above. */
export function checkDataFolder(settings: Settings): Finding {
  const folder = resolve(dataFolder(settings));
  let nearest = folder;
  while (!existsSync(nearest)) nearest = dirname(nearest);
  const remedy = 'Set WL_DATA_DIR to a folder that this user can write to.';
  if (!statSync(nearest).isDirectory()) return { status: 'fault', detail: `${nearest} is not a folder.`, remedy };
  try {
    accessSync(nearest, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    return { status: 'fault', detail: `${folder} cannot be written (${(error as Error).message}).`, remedy };
  }
  const { bavail, bsize } = statfsSync(nearest);
  const detail = `${folder}${nearest === folder ? '' : ' (yet to be made)'}, with ${fileSize(bavail * bsize)} free.`;
  return bavail * bsize < scarceBytes
    ? { status: 'warning', detail, remedy: 'Free some space, or set WL_DATA_DIR to a folder on a larger disk.' }
    : { status: 'ok', detail };
}

async function isOwnService(settings: Settings): Promise<boolean> {
  const url = announcedUrl(settings);
  if (!url || Number(new URL(url).port || 80) !== settings.WL_PORT) return false;
  const health = await fetch(`${url}/healthz`, { signal: AbortSignal.timeout(5000) }).catch(() => undefined);
  return health?.ok ?? false;
}

export async function checkPort(settings: Settings): Promise<Finding> {
  const { WL_HOST: host, WL_PORT: port } = settings;
  const server = createServer().listen(port, host);
  try {
    await once(server, 'listening');
    server.close();
    return { status: 'ok', detail: port === 0 ? `A free port is picked on ${host}.` : `${port} is free on ${host}.` };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== 'EADDRINUSE') {
      const remedy = 'Set WL_HOST to an address of this machine, and WL_PORT to a port that this user may open.';
      return { status: 'fault', detail: `It cannot listen there (${message}).`, remedy };
    }
    if (await isOwnService(settings)) return { status: 'ok', detail: `Watch and Learn listens on ${port}.` };
    return {
      status: 'fault',
      detail: `Another program has port ${port}.`,
      remedy: 'Stop it, or set WL_PORT to a free port.',
    };
  }
}
