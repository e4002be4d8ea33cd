import { existsSync, readFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { dataFolderPath, Settings, SettingsError } from '@watch-and-learn/contracts';
import { CommandError } from '../command.ts';

export interface Connection {
  /** An origin. */
  url: string;
  token: string;
}

const loopbackNames = ['localhost', '127.0.0.1', '[::1]'];

function readDataFile(settings: Settings, name: string): string | undefined {
  const path = join(dataFolderPath(settings, process.env.XDG_DATA_HOME, homedir()), name);
  try {
    return existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined;
  } catch (error) {
    throw new CommandError(`Could not read ${path}: ${(error as Error).message}`);
  }
}

function localUrl(settings: Settings): string {
  const running = readDataFile(settings, 'service.json');
  if (running) return (JSON.parse(running) as { url: string }).url;
  const host = isIPv6(settings.WL_HOST) ? `[${settings.WL_HOST}]` : settings.WL_HOST;
  return settings.WL_PUBLIC_URL ?? `http://${host}:${settings.WL_PORT}`;
}

/** Fills in what the options leave out from the service on this machine. */
export function connect(options: Partial<Connection>, settings: Settings): Connection {
  const local = new URL(localUrl(settings));
  const url = options.url === undefined ? local : URL.parse(options.url);
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new SettingsError(`--url is ${JSON.stringify(options.url)}. Expected an address such as ${local.origin}.`);
  }
  if (!Settings.shape.WL_ADMIN_TOKEN.safeParse(options.token).success) {
    throw new SettingsError('--token is wrong. Expected printable ASCII with no spaces.');
  }

  // The generated token is never sent to another machine.
  const isLocal = url.origin === local.origin || loopbackNames.includes(url.hostname);
  const token =
    options.token ?? settings.WL_ADMIN_TOKEN ?? (isLocal ? readDataFile(settings, 'admin-token') : undefined);
  if (token) return { url: url.origin, token };
  const advice = isLocal ? 'Start Watch and Learn first, or give one' : 'Give one';
  throw new CommandError(`There is no token for ${url.origin}. ${advice} with --token or WL_ADMIN_TOKEN.`);
}
